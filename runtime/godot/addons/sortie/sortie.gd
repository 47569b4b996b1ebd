class_name Sortie
extends Object
## What concerns all agents at once: saves, recordings, and events for a group.
##
## The engine starts by itself, when the first [SortieBrain] enters the scene. It reads the leaves
## and facts in [code]res://ai[/code], and the trees in [code]res://ai/trees[/code].

const _Session := preload("internal/session.gd")


## Returns the state of every agent, to put in your own save. After an error, it is empty.
## [br]Nodes are saved by their paths. Call this between ticks, not from a leaf.
static func save() -> PackedByteArray:
	return SortieEngine.save() if _Session.is_ready() else PackedByteArray()


## Puts each brain in the scene back where it was at a [method save], even if trees and scripts
## have changed since. Restore your own nodes first. If the bytes are damaged, or the scene has
## none of the saved brains, it returns false, and nothing has changed.
static func restore(bytes: PackedByteArray) -> bool:
	return _Session.is_ready() and SortieEngine.restore(bytes, _Session.scene_tree().root)


## Sends an event to each brain whose [member SortieBrain.group] is [param group].
static func send_to_group(group: StringName, event: StringName, value: Variant = null) -> void:
	if _Session.is_ready():
		SortieEngine.send_to_group(group, event, value)


## Records what every agent does from now on, to a file such as [code]user://last.sortie[/code].
## The commands [code]sortie edit[/code] and [code]sortie why[/code] open it without the game.
static func record(path: String) -> void:
	if _Session.is_ready():
		SortieEngine.record(ProjectSettings.globalize_path(path))


## Ends the recording, and waits until it is written. Quitting the game does so too.
static func stop_recording() -> void:
	if _Session.is_ready():
		SortieEngine.stop_recording()


## Loads the trees in another [param folder], such as that of a patch or of a mod. Each adds a
## tree, or replaces the one of its name. Agents keep their places.
static func load_trees(folder: String) -> void:
	if _Session.is_ready():
		_Session.load_trees(folder)


## Loads the trees in a [param folder] on the disk, and reloads each one when it is saved. Use
## this to have reloads in an exported game. It replaces any earlier watch.
static func watch(folder: String) -> void:
	if _Session.is_ready():
		SortieEngine.watch(ProjectSettings.globalize_path(folder))


## Lets Sortie's editor attach, from this computer only. A debug build calls this by itself.
static func listen() -> void:
	if _Session.is_ready():
		SortieEngine.listen(_Session.game_name())
