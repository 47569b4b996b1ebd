extends SortieTask
## Returns what the agent's deed does.

@export var other: Node


func _tick(agent, _delta):
	return agent.deed.call() if agent.deed.get_argument_count() == 0 else agent.deed.call(self)


func _halt(agent):
	agent.note(["halt", is_same(other, null)])
