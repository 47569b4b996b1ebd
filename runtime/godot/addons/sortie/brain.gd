@tool
@icon("icons/brain.svg")
class_name SortieBrain
extends Node
## Runs a behaviour tree for its parent, which is the agent.
##
## The tree starts when the brain enters the scene, and its tasks are halted when the brain leaves.
## It follows [member Node.process_mode], the scene's pause, and [member Engine.time_scale].
## [br]A change that is asked for in the middle of a tick takes effect when that tick ends.

## Emitted when the tree's root has finished. The tree starts again in the next tick.
@warning_ignore("unused_signal")
signal finished(status: SortieLeaf.Status)

enum TickMode {
	PHYSICS,  ## In each physics frame, before any node's [method Node._physics_process].
	MANUAL,  ## Only by [method tick].
}

const _Session := preload("internal/session.gd")
const _Signals := preload("internal/signals.gd")
const _VAR_PREFIX := "vars/"

## The tree's path in [code]res://ai/trees[/code], without [code].ron[/code]. Changing it halts the
## running tasks, and keeps the vars that both trees have.
@export var tree := "":
	set(value):
		tree = value
		_sync()
		if Engine.is_editor_hint():
			refresh_inspector()

## Brains of one group have shared vars and claims in common, and are one another's mates. This is
## not one of Godot's groups of nodes.
@export var group := &"":
	set(value):
		group = value
		_sync()

## The least time between two ticks. An event wakes the brain at once.
@export_range(0, 2, 0.01, "or_greater", "suffix:s") var interval := 0.0:
	set(value):
		interval = value
		_sync()

## When the tree is ticked.
@export var tick_mode := TickMode.PHYSICS:
	set(value):
		tick_mode = value
		_update_activity()

## The vars that start with another value than the tree gives them, by name. A [NodePath] stands
## for its node. The inspector shows these under [b]Vars[/b].
@export_storage var vars := {}

## The engine's number for this brain, or 0 outside the scene.
var _handle := 0
## The function that is connected to each signal, by the signal and its event.
var _forwarded: Dictionary[Array, Callable] = {}


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		NOTIFICATION_ENTER_TREE:
			if _Session.is_ready():
				_handle = SortieEngine.join(self, get_parent())
				for variable: String in vars:
					set_var(variable, _resolved(vars[variable]))
				_sync()
				_update_activity()
				if tree.is_empty():
					# A script may still choose the tree in this frame.
					_warn_if_treeless.call_deferred()
				for event: String in _Session.events:
					if get_parent().has_signal(event):
						forward(Signal(get_parent(), event))
		NOTIFICATION_EXIT_TREE:
			var handle := _handle
			_handle = 0
			for event: StringName in _Session.events:
				_stop_forwarding([Signal(get_parent(), event), event])
			SortieEngine.leave(handle)
		NOTIFICATION_PREDELETE:
			for key: Array in _forwarded.keys():
				_stop_forwarding(key)
		NOTIFICATION_PAUSED, NOTIFICATION_UNPAUSED, NOTIFICATION_DISABLED, NOTIFICATION_ENABLED:
			_update_activity()


## Ticks the tree once, after adding [param delta] seconds to its clock. It fails if the brain is
## outside the scene, or its tree has not loaded.
func tick(delta: float) -> SortieLeaf.Status:
	if not _is_running():
		return SortieLeaf.FAILURE
	return SortieEngine.tick(_handle, delta) as SortieLeaf.Status


## Sends an event, which arrives as the next tick starts. A brain outside the scene hears nothing.
func send(event: StringName, value: Variant = null) -> void:
	if _is_running():
		SortieEngine.send(_handle, event, value, false)


## Sends [param event] whenever [param source] is emitted, with the signal's first argument if the
## event has a value. By default the event has the signal's name.
func forward(source: Signal, event: StringName = &"") -> void:
	var key := [source, event if event else source.get_name()]
	if key not in _forwarded:
		_forwarded[key] = _Signals.adapter(_on_signal.bind(key[1]))
		source.connect(_forwarded[key])


## Writes a var, or a list if [param value] is an array. Outside the scene, it sets the value that
## the var will start with.
func set_var(variable: StringName, value: Variant) -> void:
	if _handle == 0:
		vars = vars.merged({String(variable): value}, true)
	elif _Session.is_ready():
		SortieEngine.set_var(_handle, variable, value)


## Returns a var or a list. A vector is a [Vector2] if the agent is a [Node2D], and a node that has
## been freed is null. A leaf cannot call this: it takes vars as its settings.
func get_var(variable: StringName) -> Variant:
	if _handle == 0:
		return vars.get(String(variable))
	return SortieEngine.get_var(_handle, variable) if _Session.is_ready() else null


## Returns the types of the tasks that are running, such as [code]["GoTo2D"][/code].
func get_running_tasks() -> PackedStringArray:
	return SortieEngine.running_tasks(_handle) if _is_running() else PackedStringArray()


## Notes something that has happened to the agent, for the timeline of a recording.
func mark(label: String) -> void:
	if _is_running():
		SortieEngine.mark(_handle, label)


## Shows the vars and the warnings of the tree as it is now. The plugin calls this after a reload.
func refresh_inspector() -> void:
	notify_property_list_changed()
	update_configuration_warnings()


func _is_running() -> bool:
	return _handle != 0 and _Session.is_ready()


func _warn_if_treeless() -> void:
	if tree.is_empty() and is_inside_tree():
		push_warning("%s has no tree; set its `tree` to one from %s" % [get_path(), _Session.tree_folder()])


func _resolved(value: Variant) -> Variant:
	if value is NodePath:
		return get_node(value) if value else null
	return (value as Array).map(_resolved) if value is Array else value


func _sync() -> void:
	if _is_running():
		SortieEngine.sync(_handle)


func _update_activity() -> void:
	if _is_running():
		SortieEngine.set_active(_handle, tick_mode == TickMode.PHYSICS and can_process())


func _on_signal(value: Variant, event: StringName) -> void:
	if _is_running():
		SortieEngine.send(_handle, event, value, true)


func _stop_forwarding(key: Array) -> void:
	var source: Signal = key[0]
	if key in _forwarded and is_instance_valid(source.get_object()):
		source.disconnect(_forwarded[key])
	_forwarded.erase(key)


# The rest shows the tree's vars in the inspector.


## Returns each var's initial value and a value of its type, with paths in place of entities.
func _declared_vars() -> Dictionary:
	if not Engine.is_editor_hint():
		return {}
	var declared := SortieEngine.initial_vars(tree, get_parent() is Node2D)
	for about: Array in declared.values():
		if about[1] == null:
			about[1] = NodePath()
			about[0] = [] if about[0] is Array else about[1]
		if about[0] is Array:
			about[0] = Array(about[0], typeof(about[1]), &"", null)
	return declared


func _get_property_list() -> Array[Dictionary]:
	var declared := _declared_vars()
	var properties: Array[Dictionary] = []
	# A var that the tree no longer has is shown too, so that it can be reverted.
	for variable: String in declared.merged(vars):
		var value: Variant = declared[variable][0] if variable in declared else vars[variable]
		var property := {name = _VAR_PREFIX + variable, type = typeof(value), usage = PROPERTY_USAGE_EDITOR}
		if value is Array and variable in declared:
			property.hint = PROPERTY_HINT_ARRAY_TYPE
			property.hint_string = type_string(typeof(declared[variable][1]))
		properties.append(property)
	return properties


func _get(property: StringName) -> Variant:
	if not property.begins_with(_VAR_PREFIX):
		return null
	return vars.get(property.trim_prefix(_VAR_PREFIX), _property_get_revert(property))


func _set(property: StringName, value: Variant) -> bool:
	if not property.begins_with(_VAR_PREFIX):
		return false
	var initial: Variant = _property_get_revert(property)
	vars = vars.merged({property.trim_prefix(_VAR_PREFIX): value}, true)
	if value == null or typeof(value) == typeof(initial) and value == initial:
		vars.erase(property.trim_prefix(_VAR_PREFIX))
	update_configuration_warnings()
	return true


func _property_can_revert(property: StringName) -> bool:
	return property.begins_with(_VAR_PREFIX)


func _property_get_revert(property: StringName) -> Variant:
	if not property.begins_with(_VAR_PREFIX):
		return null
	return _declared_vars().get(property.trim_prefix(_VAR_PREFIX), [null])[0]


func _validate_property(property: Dictionary) -> void:
	if property.name == "tree" and Engine.is_editor_hint():
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join(SortieEngine.trees())


func _get_configuration_warnings() -> PackedStringArray:
	if tree not in SortieEngine.trees():
		var where := _Session.tree_folder()
		if tree.is_empty():
			return ["Choose a tree from %s." % where]
		if not FileAccess.file_exists("%s/%s.ron" % [where, tree]):
			return ["There is no %s/%s.ron." % [where, tree]]
		return ["The tree has errors, which the Output panel lists; or the Sortie plugin is off."]
	var declared := _declared_vars()
	var warnings: PackedStringArray = []
	for variable: String in vars:
		if variable not in declared:
			warnings.append("The tree has no var `%s`. Revert it under Vars." % variable)
	return warnings
