extends RefCounted
## Finds out whether a body gets anywhere with the steps that it tries.

## How long a body may be held up, in seconds. That gives another body time to pass.
const PATIENCE := 2.0
## The share of its way that a body must cover meanwhile.
const LEAST_SHARE := 0.05

var _from := Vector3.ZERO
var _tried := Vector3.ZERO
var _seconds := 0.0


## Takes the body's position, and the step that it is about to try. Call this in each tick.
func is_stuck(here: Vector3, step: Vector3, delta: float) -> bool:
	if _seconds >= PATIENCE:
		if here.distance_to(_from) < _tried.length() * LEAST_SHARE:
			return true
		_seconds = 0
	if _seconds == 0:
		_from = here
		_tried = Vector3.ZERO
	_tried += step
	_seconds += delta
	return false
