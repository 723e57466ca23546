"""Snowflake's Cortex Code, whose sessions are only read afterwards."""
