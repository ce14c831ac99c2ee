"""Conversations and their messages."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "conversations",
        sa.Column("id", sa.String(32)),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("persona", sa.Text, nullable=False),
        sa.Column("language", sa.String(8)),
        sa.Column("updated_at", sa.DateTime, nullable=False, index=True),
        sa.PrimaryKeyConstraint("id", name="pk_conversations"),
    )
    op.create_table(
        "messages",
        sa.Column("id", sa.Integer),
        sa.Column("conversation_id", sa.String(32), nullable=False, index=True),
        sa.Column("parent_id", sa.Integer),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("speaker", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("language", sa.String(8)),
        sa.Column("english", sa.Text),
        sa.Column("emotion", sa.String(16)),
        sa.Column("intensity", sa.String(16)),
        sa.Column("mood", sa.JSON),
        sa.Column("risk", sa.JSON),
        sa.Column("crisis", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_messages"),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], name="fk_messages_conversation_id"),
        sa.ForeignKeyConstraint(["parent_id"], ["messages.id"], name="fk_messages_parent_id"),
    )
