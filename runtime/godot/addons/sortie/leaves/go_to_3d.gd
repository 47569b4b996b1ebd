extends SortieTask
## Goes to a place, by the agent's `NavigationAgent3D` child, or else in a straight line. Fails if
## the place cannot be reached. A `CharacterBody3D` slides along what it hits, and unless it floats,
## it goes level and falls by gravity.

const Progress := preload("../internal/progress.gd")
const DEFAULTS := {"place": null}
## How long the navigation server may take to find the first path, in seconds.
const PATIENCE := 1.0
## The navigation agent's metadata for the seconds without a path. They add up over short runs.
const WAITED := &"_sortie_waited"
## How far above or below a body that walks a place may be, and still be on its floor, in metres.
const STOREY := 2.0

## Where to go, in global coordinates. It may move.
@export var place := Vector3.ZERO
## How fast to go.
@export_range(0, 20, 0.1, "or_greater", "suffix:m/s") var speed := 3.0
## How near is near enough.
@export_range(0, 5, 0.1, "or_greater", "suffix:m") var within := 0.2
## Whether the agent turns its -Z to where it goes.
@export var turns := false
## If false, it only sets a `CharacterBody3D`'s velocity, and the agent's own script moves it.
@export var moves := true

var _navigator: NavigationAgent3D
var _body: CharacterBody3D
var _safe_velocity := Vector3.ZERO
var _progress := Progress.new()


func _start(agent: Node3D) -> void:
	_body = agent as CharacterBody3D
	for child: Node in agent.get_children():
		if child is NavigationAgent3D:
			_navigator = child
			_navigator.target_position = place
			_navigator.velocity_computed.connect(_on_velocity_computed)
			break


func _resume(agent: Node3D) -> void:
	_start(agent)


func _tick(agent: Node3D, delta: float) -> Status:
	var here := agent.global_position
	var offset := place - here
	var walks := _walks()
	var distance := (offset.slide(Vector3.UP) if walks and absf(offset.y) < STOREY else offset).length()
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
				explain("the path ends %.1f m short of the place" % distance)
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
	# This step is not level, so that a body right below its place is stuck too.
	var wanted := (next - here).limit_length(speed * delta)
	if walks:
		next.y = here.y
	var step := (next - here).limit_length(speed * delta)
	if avoids and delta > 0:
		_navigator.velocity = step / delta
		step = _safe_velocity * delta
	if _body and _is_stuck(here, step if avoids else wanted, delta):
		explain("something has blocked the way for %.0f s" % Progress.PATIENCE)
		_halt(agent)
		return FAILURE
	if turns and (step.x or step.z):
		agent.global_rotation.y = atan2(-step.x, -step.z)
	if not _body:
		agent.global_position = here + step
	elif delta > 0:
		_move_body(step, delta)
	return RUNNING


func _halt(_agent: Node3D) -> void:
	if _body:
		_body.velocity = Vector3(0, _body.velocity.y if _walks() else 0.0, 0)
	if is_instance_valid(_navigator):
		_navigator.velocity = Vector3.ZERO


func _explain(here: Vector3, distance: float) -> void:
	explain("the place is %.1f m away" % distance)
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


func _is_stuck(here: Vector3, step: Vector3, delta: float) -> bool:
	# An agent that moves itself may have reasons of its own to stand still.
	return _progress.is_stuck(here, step if moves or _body.is_on_wall() else Vector3.ZERO, delta)


func _move_body(step: Vector3, delta: float) -> void:
	# The body moves for one frame, and a brain with an interval has waited for several.
	var is_physics := Engine.is_in_physics_frame()
	var frame := _body.get_physics_process_delta_time() if is_physics else _body.get_process_delta_time()
	var velocity := step / (frame if moves and frame > 0 else delta)
	if _walks():
		velocity.y = _body.velocity.y + (_body.get_gravity().y * delta if moves else 0.0)
	_body.velocity = velocity
	if moves:
		_body.move_and_slide()


func _walks() -> bool:
	return _body and _body.motion_mode == CharacterBody3D.MOTION_MODE_GROUNDED


func _on_velocity_computed(velocity: Vector3) -> void:
	_safe_velocity = velocity
