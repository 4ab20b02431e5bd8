local wits = require "wits"

-- `nearest` may answer from a forecast, while `within` always searches.
describe("a repeated query", function()
  local function disturb(world, crowd)
    local agent = crowd[world:random(#crowd)]
    local choice = world:random(6)
    if choice == 1 then
      agent:set { x = world:random(0, 120), y = world:random(0, 120) }
    elseif choice == 2 then
      agent:add_tag("rare")
    elseif choice == 3 then
      agent:remove_tag("rare")
    elseif choice == 4 then
      agent:set { speed = agent:get("speed") * 1.5 }
    elseif choice == 5 then
      world:spawn { tags = { "rare" }, x = world:random(0, 120), y = world:random(0, 120) }
    end
  end

  for seed = 1, 4 do
    it("finds whoever is in range, whatever has happened since (seed " .. seed .. ")", function()
      local world, crowd, found = wits.world { seed = seed, bounds = { 0, 0, 120, 120 } }, {}, 0
      for number = 1, 40 do
        local x, y = world:random(0, 120), world:random(0, 120)
        crowd[number] =
          world:spawn { x = x, y = y, speed = 6, tags = { number % 8 == 0 and "rare" or nil } }
        crowd[number]:wander()
      end
      for _ = 1, 600 do
        world:step()
        if world:random(40) == 1 then disturb(world, crowd) end
        for _, agent in ipairs(crowd) do
          local range = world:random(20) == 1 and 9 or 5
          local nearest = agent:nearest("rare", range)
          if nearest ~= agent:within("rare", range)[1] then
            error("missed at tick " .. world:ticks())
          end
          found = found + (nearest and 1 or 0)
        end
      end
      assert.is_true(found > 100)
    end)
  end
end)
