extends SortieTask
## Looks to one side, to the other, and back.

## How long it takes.
@export_range(0.1, 10, 0.1, "suffix:s") var seconds := 2.0

var _ahead := 0.0
var _elapsed := 0.0


func _start(guard: Guard) -> void:
	_ahead = guard.rotation


func _tick(guard: Guard, delta: float) -> Status:
	_elapsed += delta
	guard.rotation = _ahead + sin(TAU * _elapsed / seconds) * minf(seconds, 1.4)
	return SUCCESS if _elapsed >= seconds else RUNNING
