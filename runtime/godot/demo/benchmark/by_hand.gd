extends RefCounted
## The demo's guard as a state machine. It decides exactly as ai/trees/guard.ron does.

enum State { NONE, CHASING, SEARCHING, INVESTIGATING, LOOKING, PATROLLING, WAITING }

const PATIENCE := 4.0
## Times that differ by less than this are equal.
const SLACK := 1e-5

var _guard: Guard
var _thief: Thief
var _navigator: NavigationAgent2D
var _route: PackedVector2Array

var _state := State.NONE
var _time := 0.0
var _next_watch := 0.0
var _give_up_at := 0.0
var _wait_until := 0.0
var _post := 0
var _spot := Vector2.ZERO
var _noise := Vector2.INF
var _ahead := 0.0
var _elapsed := 0.0


func _init(guard: Guard) -> void:
	_guard = guard
	_thief = guard.thief
	_navigator = guard.get_node_or_null(^"NavigationAgent2D")
	_route = guard.route.points
	guard.noise.connect(func(at: Vector2) -> void: _noise = at)


## The clock runs by [param seconds], and moves by [param delta], which is that in single precision.
func think(seconds: float, delta: float) -> void:
	_time += seconds
	if _time >= _next_watch - SLACK:
		_watch()
	if _time < _give_up_at - SLACK:
		if _state != State.CHASING and _state != State.SEARCHING:
			_set_out(State.CHASING, &"alarmed", _spot)
	elif _noise != Vector2.INF:
		_spot = _noise
		_set_out(State.INVESTIGATING, &"curious", _spot)
	elif _state <= State.SEARCHING:
		_set_out(State.PATROLLING, &"calm", _route[_post])
	_noise = Vector2.INF

	match _state:
		State.PATROLLING:
			_patrol(delta)
		State.WAITING when _time >= _wait_until - SLACK:
			_post = (_post + 1) % _route.size()
			if _post == 0:
				_finish()
			else:
				_set_out(State.PATROLLING, &"calm", _route[_post])
				_patrol(delta)
		State.CHASING when not _walk(_spot, 135, delta):
			_start_looking(State.SEARCHING, 0.5, delta)
		State.INVESTIGATING when not _walk(_spot, 90, delta):
			_start_looking(State.LOOKING, 2, delta)
		State.SEARCHING:
			_look(0.5, delta)
		State.LOOKING:
			_look(2, delta)


func _watch() -> void:
	_next_watch = _time + 0.1
	if _guard.can_see(_thief.global_position):
		_spot = _thief.global_position
		_give_up_at = _time + PATIENCE
		if _guard.global_position.distance_to(_spot) < 30:
			_thief.catch()


func _set_out(state: State, mood: StringName, place: Vector2) -> void:
	_state = state
	_guard.mood = mood
	if _navigator:
		_navigator.target_position = place


func _finish() -> void:
	_state = State.NONE
	_next_watch = 0


func _patrol(delta: float) -> void:
	if not _walk(_route[_post], 55, delta):
		_state = State.WAITING
		_wait_until = _time + 1


func _start_looking(state: State, seconds: float, delta: float) -> void:
	_state = state
	_ahead = _guard.rotation
	_elapsed = 0
	_look(seconds, delta)


func _look(seconds: float, delta: float) -> void:
	_elapsed += delta
	_guard.rotation = _ahead + sin(TAU * _elapsed / seconds) * minf(seconds, 1.4)
	if _elapsed >= seconds:
		_finish()


## Takes a step, and returns whether there is further to go.
func _walk(place: Vector2, speed: float, delta: float) -> bool:
	var here := _guard.global_position
	var distance := here.distance_to(place)
	if distance <= 4:
		return false
	var next := place
	if _navigator:
		if _navigator.target_position.distance_to(place) > distance / 10:
			_navigator.target_position = place
		next = _navigator.get_next_path_position()
		if _navigator.is_navigation_finished():
			if not _navigator.is_target_reached():
				return false
			next = place
	var step := (next - here).limit_length(speed * delta)
	if step:
		_guard.global_rotation = step.angle()
	_guard.global_position = here + step
	return true
