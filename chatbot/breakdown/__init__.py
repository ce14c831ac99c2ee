"""Checks on a turn: is the reply a breakdown, and is the user in danger?"""
