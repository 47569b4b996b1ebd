extends SceneTree
## Makes an error of an untyped declaration, and of each warning that is on by default, in add-ons too.

const WARNINGS := "debug/gdscript/warnings/"


func _initialize() -> void:
	ProjectSettings.set_setting(WARNINGS + "untyped_declaration", 1)
	for setting: Dictionary in ProjectSettings.get_property_list():
		if WARNINGS in setting.name and is_same(ProjectSettings.get(setting.name), 1):
			ProjectSettings.set_setting(setting.name, 2)
	ProjectSettings.set_setting(WARNINGS + "exclude_addons", false)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {})
	quit(ProjectSettings.save())
