@icon("icons/brain.svg")
class_name SortieLeaf
extends Node
## What [SortieCondition], [SortieAction] and [SortieTask] have in common.
##
## A leaf is a script in [code]res://ai[/code]. Trees call it by its [code]class_name[/code], or
## else by its file's name: [code]walk_to.gd[/code] is [code]WalkTo[/code]. Each exported property
## is a setting. Those under [code]@export_group("Outputs")[/code] write to the tree's vars.
## [br]A leaf is never in the scene. It reaches the game through the agent that its methods get.

## The result of a tick.
enum Status { SUCCESS = 1, FAILURE, RUNNING }

## The task has finished, and succeeded.
const SUCCESS := Status.SUCCESS
## The task has finished, and failed.
const FAILURE := Status.FAILURE
## The task goes on in the next tick.
const RUNNING := Status.RUNNING

const _Variables := preload("internal/variables.gd")


## Returns true if Sortie's editor or a recording will read what this leaf explains.
func is_watched() -> bool:
	return SortieEngine.is_watched()


## Tells Sortie's editor what this leaf has seen. If [param text] takes time to make, ask
## [method is_watched] first.
func explain(text: String) -> void:
	SortieEngine.explain(text)


## Draws a line on the map of Sortie's editor, while this agent is selected. [param points] is an
## array of vectors.
func explain_path(points: Variant) -> void:
	SortieEngine.explain_path(points)


## Reports a mistake in the tree, such as a wrong setting. The message is printed once, with the
## line of the tree, and the node fails whatever it returns.
func fault(message: String) -> void:
	SortieEngine.spoil("cannot run: " + message)


func _sortie_assign(property: StringName, items: Array) -> bool:
	return _Variables.assign(self, property, items)
