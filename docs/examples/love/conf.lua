-- luacheck: globals love
function love.conf(config)
  config.identity = "wits-yard"
  config.window.title = "The yard"
  config.window.width, config.window.height = 800, 480
  config.modules.audio, config.modules.sound = false, false
end
