extends SortieTask
## Counts its [code]ticks[/code].

const WAS = ["Tally"]

## Where it stops.
@export_range(1, 99, 1, "suffix:ticks") var to := 99
@export var label := "count"

var _count := 0


func _start(agent):
	agent.note("start " + label)


func _tick(agent, _delta):
	_count += 1
	agent.note(_count)
	explain("the count is %d" % _count)
	return SUCCESS if _count >= to else RUNNING


func _halt(agent):
	agent.note("halt " + label)
