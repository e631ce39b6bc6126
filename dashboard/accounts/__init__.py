"""Who can sign in: accounts, one-time links and API tokens."""
