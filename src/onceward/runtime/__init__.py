"""The pipeline that every call goes through, one file a step."""
