"""Score one notebook: its cells run in the sandbox, while the tests and the key stay outside."""
