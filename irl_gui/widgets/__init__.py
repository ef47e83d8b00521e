"""Small widgets and dialogs that know nothing of the session."""
