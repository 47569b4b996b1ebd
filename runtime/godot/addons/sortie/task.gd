class_name SortieTask
extends SortieLeaf
## A leaf that may run for many ticks.
##
## Give it [code]func _tick(agent: Node, delta: float) -> Status[/code]. Each run has an instance
## of its own, whose variables last through reloads and go into saves.
## [codeblock]
## extends SortieTask
##
## var _turned := 0.0
##
## func _tick(agent: Node2D, delta: float) -> Status:
##     agent.rotate(delta)
##     _turned += delta
##     return SUCCESS if _turned >= TAU else RUNNING
## [/codeblock]
## It may also have these, each of which takes the agent:
## [br]- [code]_start[/code] is called before the first tick.
## [br]- [code]_halt[/code] is called if the task is cut short. One that finishes gets no halt.
## [br]- [code]_resume[/code] is called in place of [code]_start[/code] in the first tick after a
## [method Sortie.restore], to make again what a save cannot hold, such as a connection.


func _sortie_pack() -> Variant:
	var variables := _Variables.new()
	var left_out: Array[String] = []
	var bytes := variables.pack(self, left_out)
	if left_out and not has_method(&"_resume"):
		var script: Script = get_script()
		push_warning(
			(
				"%s will start afresh after a restore, as it has no `_resume`, and a save cannot hold `%s`"
				% [script.resource_path, "`, `".join(left_out)]
			)
		)
		return null
	return [bytes, variables.nodes]


func _sortie_unpack(bytes: PackedByteArray, nodes: Array) -> bool:
	var variables := _Variables.new()
	variables.nodes = nodes
	return variables.unpack(self, bytes)
