-- The viewer's own keys, in the order that the help lists them. They are all function keys and
-- Ctrl chords, which leaves every plain key to the scene.
return {
  { "f1", "view.help" },
  { "f2", "view.labels" },
  { "f3", "view.routes" },
  { "f4", "view.grid" },
  { "f5", "run.pause" },
  { "f6", "run.step", repeats = true },
  { "f7", "run.slower" },
  { "f8", "run.faster" },
  { "ctrl+r", "run.restart" },
  { "ctrl+=", "camera.closer", repeats = true },
  { "ctrl+-", "camera.farther", repeats = true },
  { "ctrl+0", "camera.reset" },
  { "f11", "window.fullscreen" },
  { "f12", "window.screenshot" },
  { "ctrl+q", "window.quit" },
}
