"""The symmetries of a Task: found by `find`, checked by `verify`, and held in a `group.Group`."""
