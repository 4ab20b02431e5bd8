-- How much of the time of `wits explore` goes on the ticks themselves.
local harness = require "harness"

local SECONDS = 10

return function(report)
  for _, scene in ipairs { "patrol", "stealth", "village", "crowd" } do
    local command =
      [[d=$(mktemp -d); "$0" explore "$1" --budget "$2" --out "$d" --profile 2>&1; rm -r "$d"]]
    local output =
      harness.output_of("sh", "-c", command, harness.build .. "/wits", "scripts/" .. scene, SECONDS)
    local speed, share = output:match "(%d+) ticks a second; (%d+)%% of the time inside ticks"
    report {
      work = ("exploring %s, time inside ticks"):format(scene),
      wits = ("%s%%, %s ticks/s"):format(assert(share, output), speed),
      figure = tonumber(share),
      least = 80,
    }
  end
end
