"""Tests in the real Claude Code, against a scripted API."""
