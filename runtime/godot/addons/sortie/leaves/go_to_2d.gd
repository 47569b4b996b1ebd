extends SortieTask
## Goes to a place, by the agent's `NavigationAgent2D` child, or else in a straight line. Fails if
## the place cannot be reached. A `CharacterBody2D` slides along what it hits.

const Progress := preload("../internal/progress.gd")
const DEFAULTS := {"place": null}
## How long the navigation server may take to find the first path, in seconds.
const PATIENCE := 1.0
## The navigation agent's metadata for the seconds without a path. They add up over short runs.
const WAITED := &"_sortie_waited"

## Where to go, in global coordinates. It may move.
@export var place := Vector2.ZERO
## How fast to go.
@export_range(0, 1000, 1, "or_greater", "suffix:px/s") var speed := 100.0
## How near is near enough.
@export_range(0, 100, 1, "or_greater", "suffix:px") var within := 4.0
## Whether the agent turns its +X to where it goes.
@export var turns := false
## If false, it only sets a `CharacterBody2D`'s velocity, and the agent's own script moves it.
@export var moves := true

var _navigator: NavigationAgent2D
var _body: CharacterBody2D
var _safe_velocity := Vector2.ZERO
var _progress := Progress.new()


func _start(agent: Node2D) -> void:
	_body = agent as CharacterBody2D
	for child: Node in agent.get_children():
		if child is NavigationAgent2D:
			_navigator = child
			_navigator.target_position = place
			_navigator.velocity_computed.connect(_on_velocity_computed)
			break


func _resume(agent: Node2D) -> void:
	_start(agent)


func _tick(agent: Node2D, delta: float) -> Status:
	var here := agent.global_position
	var distance := here.distance_to(place)
	if distance <= within or distance < 0.001:
		_halt(agent)
		return SUCCESS
	var next := place
	var avoids := false
	if is_instance_valid(_navigator):
		# A new path for each small move of a far place would be wasted.
		if _navigator.target_position.distance_to(place) > distance / 10:
			_navigator.target_position = place
		next = _navigator.get_next_path_position()
		if _navigator.is_navigation_finished():
			if not _navigator.is_target_reached():
				explain("the path ends %.0f px short of the place" % distance)
				_halt(agent)
				return FAILURE
			next = place
		elif next == here:
			_wait_for_path(agent, delta)
		else:
			_navigator.remove_meta(WAITED)
			# The navigation agent stops avoiding once it has finished, a little short of the place.
			avoids = _navigator.avoidance_enabled
	if SortieEngine.is_watched():
		_explain(here, distance)
	var step := (next - here).limit_length(speed * delta)
	if avoids and delta > 0:
		_navigator.velocity = step / delta
		step = _safe_velocity * delta
	if _body and _is_stuck(here, step, delta):
		explain("something has blocked the way for %.0f s" % Progress.PATIENCE)
		_halt(agent)
		return FAILURE
	if turns and step:
		agent.global_rotation = step.angle()
	if not _body:
		agent.global_position = here + step
	elif delta > 0:
		_move_body(step, delta)
	return RUNNING


func _halt(_agent: Node2D) -> void:
	if _body:
		_body.velocity = Vector2.ZERO
	if is_instance_valid(_navigator):
		_navigator.velocity = Vector2.ZERO


func _explain(here: Vector2, distance: float) -> void:
	explain("the place is %.0f px away" % distance)
	if is_instance_valid(_navigator):
		explain_path(_navigator.get_current_navigation_path())
	else:
		explain_path([here, place])


func _wait_for_path(agent: Node, delta: float) -> void:
	var seconds: float = _navigator.get_meta(WAITED, 0.0) + delta
	_navigator.set_meta(WAITED, seconds)
	if seconds > PATIENCE:
		_navigator.remove_meta(WAITED)
		fault("%s finds no path, as it is on no navigation region" % agent.name)


func _is_stuck(here: Vector2, step: Vector2, delta: float) -> bool:
	# An agent that moves itself may have reasons of its own to stand still.
	var tried := step if moves or _body.get_slide_collision_count() > 0 else Vector2.ZERO
	return _progress.is_stuck(Vector3(here.x, here.y, 0), Vector3(tried.x, tried.y, 0), delta)


func _move_body(step: Vector2, delta: float) -> void:
	# The body moves for one frame, and a brain with an interval has waited for several.
	var is_physics := Engine.is_in_physics_frame()
	var frame := _body.get_physics_process_delta_time() if is_physics else _body.get_process_delta_time()
	_body.velocity = step / (frame if moves and frame > 0 else delta)
	if moves:
		_body.move_and_slide()


func _on_velocity_computed(velocity: Vector2) -> void:
	_safe_velocity = velocity
