extends "res://case.gd"
## Leaves, facts and events in GDScript, and Godot's types.


func test_each_agent_has_its_own_run_of_a_task():
	var first = brain_with("Count(to: 3)")
	same(ticks(first, 2), "RR")
	var second = brain_on("main", null, "Bo")
	same([ticks(second), ticks(first, 2)], ["R", "SR"])
	same(first.get_parent().diary, ["start count", 1, 2, 3, "start count", 1])
	same(second.get_parent().diary, ["start count", 1])


func test_condition_halts_a_task():
	var brain = brain_with('ReactiveSequence([Healthy(above: "limit"), Count])', 'vars: {"limit": 10},')
	same(ticks(brain), "R")
	brain.set_var("limit", 100)
	same(ticks(brain), "F")
	same(brain.get_parent().diary, ["start count", 1, "halt count"])


func test_running_task_sees_its_expression_change():
	var brain = brain_with('Count(to: "health / 10")')
	same(ticks(brain, 2), "RR")
	brain.get_parent().health = 30.0
	same(ticks(brain), "S")


func test_settings_have_the_scripts_defaults_in_every_call():
	var brain = brain_with("Show")
	var script = load("res://ai/show.gd").new()
	same(ticks(brain, 2), "SS")
	var wanted = [true, 3, Vector2(1, 2), Vector3(1, 2, 3), &"hi", script.text, 0, script.spots, script.sizes]
	same(brain.get_parent().diary, wanted)
	script.free()


func test_settings_take_godots_types():
	var brain = brain_with(
		"""Show(flag: false, whole: "2 * 4", flat: (3, 4), spatial: (5, 6, 7), word: "yo", text: "b",
		mood: "on_edge", node: "agent", spots: [(8, 9)], crowd: Var("all"),
		sizes: [1, 2], resource: "res://pawn.gd")""",
		'vars: {"all": ListOf(Entity)},'
	)
	var other = add_node(Node2D.new(), "Other")
	brain.set_var("all", [other])
	same(ticks(brain), "S")
	var spots: Array[Vector2] = [Vector2(8, 9)]
	var wanted = [false, 8, Vector2(3, 4), Vector3(5, 6, 7), &"yo", "b", 5, spots, PackedFloat64Array([1, 2])]
	same(brain.get_parent().diary, wanted)
	same(brain.get_parent().get_meta("objects") == [brain.get_parent(), load("res://pawn.gd"), other], true)


func test_outputs_write_vars():
	var brain = brain_with(
		'Gather(count: Var("n"), found: Var("who"), spots: Var("spots"), untouched: Var("half"))',
		'vars: {"n": 5, "who": NoEntity, "spots": ListOf(Vector), "half": 0.5},'
	)
	brain.get_parent().position = Vector2(1, 2)
	same(ticks(brain, 2), "SS")
	same(["n", "spots", "half"].map(brain.get_var), [7.0, [Vector2(1, 2), Vector2(1, 2)], 0.5])
	same(brain.get_var("who") == brain.get_parent(), true)


func test_facts_take_arguments_and_give_lists():
	var brain = brain_with(
		'If("health == 100 && scaled(vec(1, 2), 3).y == 6 && count(children_of(agent)) == 1")'
	)
	same(ticks(brain), "S")


func test_events_come_from_calls_groups_and_signals():
	var brain = brain_with(
		"""Fallback([On(event: "noise", into: Var("at"), child: Succeed), On(event: "bell", child: Succeed),
		On(event: "hurt", into: Var("by"), child: Succeed)])""",
		'vars: {"at": (0, 0), "by": NoEntity},'
	)
	brain.send("noise", Vector2(4, 5))
	same([ticks(brain, 2), brain.get_var("at")], ["SF", Vector2(4, 5)])
	brain.group = "reds"
	Sortie.send_to_group("blues", "bell")
	same(ticks(brain), "F")
	Sortie.send_to_group("reds", "bell")
	same(ticks(brain, 2), "SF")
	brain.get_parent().hurt.emit(self, 3.0)
	same([ticks(brain, 2), brain.get_var("by") == self], ["SF", true])
	brain.forward(child_entered_tree, "bell")
	add_node(Node.new(), "Other")
	same(ticks(brain, 2), "SF")


func test_signals_send_once_after_the_agent_has_come_back():
	var brain = brain_with(
		"""Parallel([ForceSuccess(On(event: "hurt", child: Add(var: Var("n"), amount: 1))),
		ForceSuccess(On(event: "bell", child: Add(var: Var("n"), amount: 10)))])""",
		'vars: {"n": 0},'
	)
	var pawn = brain.get_parent()
	brain.forward(pawn.hurt, "bell")
	remove_child(pawn)
	same(pawn.hurt.get_connections().size(), 1)
	add_child(pawn)
	pawn.hurt.emit(self, 1.0)
	ticks(brain)
	same(brain.get_var("n"), 11.0)


func test_freed_node_is_no_entity():
	var brain = brain_with(
		'While(when: "foe != NoEntity && foes[0] != NoEntity", child: Doing(other: Var("foe")))',
		'vars: {"foe": NoEntity, "foes": ListOf(Entity)},'
	)
	var foe = add_node(Node.new(), "Foe")
	brain.get_parent().deed = func(): return SortieLeaf.RUNNING
	brain.set_var("foe", foe)
	brain.set_var("foes", [foe])
	same(ticks(brain), "R")
	foe.free()
	same([brain.get_var("foe"), brain.get_var("foes")], [null, [null]])
	same([ticks(brain), brain.get_parent().diary], ["F", [["halt", true]]])
	brain.set_var("foe", foe)
	same(brain.get_var("foe"), null)


func test_manifest_has_the_scripts_comments_and_hints():
	var manifest = FileAccess.get_file_as_string("res://ai/trees/nodes.ron")
	for part in [
		"Counts its `ticks`.",
		"Where it stops.",
		'"ticks"',
		"99",
		"Its hit points.",
		"The bell has rung.",
		"on_edge"
	]:
		same([part, part in manifest], [part, true])


func test_former_name_still_loads():
	same(ticks(brain_with("Tally(to: 1)")), "S")
	was_told("`Count`")
