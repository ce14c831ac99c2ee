"""The history, in SQLite through SQLAlchemy."""
