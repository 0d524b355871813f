"""Work within limits of time and memory: in a child process, or in a guarded thread."""
