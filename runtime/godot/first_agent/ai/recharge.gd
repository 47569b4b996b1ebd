extends SortieTask
## Spins on the spot, and is then fully charged.

## How long it takes.
@export var seconds := 2.0

var _elapsed := 0.0


func _tick(robot: Robot, delta: float) -> Status:
	_elapsed += delta
	robot.rotation = TAU * minf(_elapsed / seconds, 1)
	if _elapsed < seconds:
		return RUNNING
	robot.charge = 1
	return SUCCESS


func _halt(robot: Robot) -> void:
	robot.rotation = 0
