"""What an instance's processes run on: settings, logs, the broker, and child processes under limits."""
