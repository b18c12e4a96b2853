"""The faults that dcinspect names by itself. A rule is one function; `finding.py` shows how to add one."""
