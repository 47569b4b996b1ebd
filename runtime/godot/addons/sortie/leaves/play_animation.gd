extends SortieTask
## Plays an animation of an `AnimationPlayer` or an animated sprite, and succeeds when that ends.
## Fails if another takes its place. A halt pauses it.

const Nodes := preload("../internal/nodes.gd")
const DEFAULTS := {"animation": null}

## The animation's name.
@export var animation := &""
## The path from the agent to the player or the sprite. By default it is the first such child.
@export var path := NodePath()
## If false, it succeeds as soon as the animation has started.
@export var waits := true

var _player: Node
var _playing := &""
var _seconds := 0.0


func _start(agent: Node) -> void:
	if path:
		_player = Nodes.find(self, agent, path)
	else:
		_player = agent.get_children().filter(_can_play).pop_front()
	if not _can_play(_player):
		fault("it has found no AnimationPlayer or animated sprite under %s" % agent.name)


func _resume(_agent: Node) -> void:
	if _player and _playing and _play() and _player is AnimationPlayer:
		var player: AnimationPlayer = _player
		player.seek(_seconds, true)


func _tick(_agent: Node, _delta: float) -> Status:
	if not is_instance_valid(_player) or _playing != animation and not _play():
		return FAILURE
	if not waits or not _player.call(&"is_playing"):
		return SUCCESS
	if _player is AnimationPlayer:
		_seconds = (_player as AnimationPlayer).current_animation_position
	return RUNNING if _is_own() else FAILURE


func _halt(_agent: Node) -> void:
	if is_instance_valid(_player) and _can_play(_player) and _is_own():
		_player.call(&"pause")


func _play() -> bool:
	var library: Object = _player if _player is AnimationPlayer else _player.get(&"sprite_frames")
	if library == null or not library.call(&"has_animation", animation):
		fault("%s has no animation `%s`" % [_player.name, animation])
		return false
	_playing = animation
	# An animation that a halt has paused would otherwise go on from there.
	if _is_own() and not _player.call(&"is_playing"):
		_player.call(&"stop")
	_player.call(&"play", animation)
	return true


func _is_own() -> bool:
	return _playing == _player.get(&"assigned_animation" if _player is AnimationPlayer else &"animation")


func _can_play(node: Node) -> bool:
	return node is AnimationPlayer or node is AnimatedSprite2D or node is AnimatedSprite3D
