class_name SortieAction
extends SortieLeaf
## A leaf that does something, and is done within the tick.
##
## Give it [code]func _act(agent: Node) -> bool[/code], which returns true for success.
## [codeblock]
## extends SortieAction
##
## @export var by := 10.0
##
## func _act(agent: Guard) -> bool:
##     agent.health += by
##     return true
## [/codeblock]
## One instance serves all agents, so it has no variables but its settings.
