extends SortieFacts

## Something was heard there.
@warning_ignore("unused_signal")
signal noise(at: Vector2)


## Whether a node is in the guard's sight, with no wall between them.
func can_see(guard: Guard, other: Node2D) -> bool:
	return other != null and guard.can_see(other.global_position)
