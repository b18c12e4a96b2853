"""`python run.py benchmark`: dcinspect's speed beside its peers. docs/speed.md explains each row."""
