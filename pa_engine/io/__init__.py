"""Files in and out. Nothing here knows `Network`: the readers return an `EdgeList`."""
