class_name SortieCondition
extends SortieLeaf
## A leaf that looks, and changes nothing.
##
## Give it [code]func _check(agent: Node) -> bool[/code]. The agent may have any type of node.
## [codeblock]
## extends SortieCondition
##
## @export var below := 30.0
##
## func _check(agent: Guard) -> bool:
##     return agent.health < below
## [/codeblock]
## One instance serves all agents, so it has no variables but its settings.
