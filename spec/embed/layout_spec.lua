-- What compiled programs rely on, with 64-bit pointers. A release adds to these lists, and changes
-- nothing that is in them but the size of a struct that may grow.
local folder = require "spec.support.folder"
local process = require "spec.support.process"

local FIXED = [[
  wits_allocator 16: resize@0 user@8.
  wits_vector 8: x@0 y@4.
  wits_box 16: low@0 high@8.
  wits_memory 40: agent@0 position@4 by@12 awareness@16 time@24 visible@32.
  wits_variant 16: type@0 as@8.
  wits_field 24: name@0 value@8.]]

local GROWING = [[
  wits_transition 48: world@0 user@8 agent@16 from@24 to@32 event@40.
  wits_fault 40: world@0 user@8 agent@16 message@24 traceback@32.
  wits_world_desc 96: size@0 seed@8 tick@16 bounds@24 max_agents@40 max_events@44 threads@48
    allocator@56 on_transition@72 on_fault@80 user@88.
  wits_context 88: world@0 user@8 data@16 agent@24 other@28 state@32 from@40 to@48 event@56
    payload@64 dt@80.
  wits_sense_desc 72: size@0 kind@8 tag@16 range@24 fov@28 seconds@32 max_seconds@40 filter@48
    operands@56 operand_count@64.
  wits_edge_desc 56: size@0 on@8 when@16 to@24 back@32 guard@40 action@48.
  wits_state_desc 96: size@0 name@8 enter@16 exit@24 stay@32 reason@40 act@48 edges@56
    edge_count@64 parent@72 initial@80 parallel@88 interrupt@89 history@92.
  wits_machine_desc 72: size@0 name@8 states@16 state_count@24 edges@32 edge_count@40 initial@48
    think@56 user@64.
  wits_body_desc 56: size@0 position@8 velocity@16 heading@24 speed@28 radius@32 turn_rate@36
    acceleration@40 avoid@44 driven@48 visible@49 color@52.
  wits_agent_desc 80: size@0 brain@8 state@16 name@24 tags@32 tag_count@40 body@48 fields@56
    field_count@64 data@72.
  wits_order_desc 72: size@0 kind@8 target@12 point@16 within@24 loop@28 route@32 route_count@40
    tag@48 range@56 separation@60 alignment@64 cohesion@68.
  wits_scene_desc 88: size@0 path@8 seed@16 params@24 param_count@32 globals@40 time_limit@48
    skip_setup@56 options@60 on_transition@64 on_fault@72 user@80.]]

local ENUMS = [[
  WITS_OK WITS_NO_MEMORY WITS_INVALID WITS_OVER_LIMIT WITS_UNREACHABLE WITS_NO_AGENT
    WITS_IN_CALLBACK WITS_FAULT WITS_LUA_ERROR.
  WITS_AVOID_NONE WITS_AVOID_PUSH WITS_AVOID_STEER.
  WITS_ORDER_STOP WITS_ORDER_MOVE WITS_ORDER_SEEK WITS_ORDER_PURSUE WITS_ORDER_GO_TO
    WITS_ORDER_FLEE WITS_ORDER_EVADE WITS_ORDER_FOLLOW WITS_ORDER_WANDER WITS_ORDER_FLOCK.
  WITS_SENSE_NEAR WITS_SENSE_SEES WITS_SENSE_TOUCHING WITS_SENSE_ARRIVED WITS_SENSE_BLOCKED
    WITS_SENSE_AFTER WITS_SENSE_HELD WITS_SENSE_NO WITS_SENSE_ANY WITS_SENSE_ALL
    WITS_SENSE_CUSTOM.
  WITS_HISTORY_NONE WITS_HISTORY_SHALLOW WITS_HISTORY_DEEP.
  WITS_TYPE_NIL WITS_TYPE_BOOLEAN WITS_TYPE_INTEGER WITS_TYPE_NUMBER WITS_TYPE_STRING
    WITS_TYPE_AGENT WITS_TYPE_POINT WITS_TYPE_POINTER.]]

describe("the released layout", function()
  local scratch = folder()

  local function assert_claims(claims)
    local lines = { "#include <wits/lua.h>" }
    for _, claim in ipairs(claims) do
      lines[#lines + 1] = ('_Static_assert(sizeof(void *) != 8 || %s, "%s");'):format(claim, claim)
    end
    local source = scratch:write("layout.c", table.concat(lines, "\n"))
    local result = process.run { "cc", "-fsyntax-only", "-Iinclude", source }
    assert(#claims > 0 and result.status == 0, result.err)
  end

  local function assert_structs(list, comparison)
    local claims = {}
    for name, size, fields in list:gmatch "(%S+) (%d+):(.-)%." do
      claims[#claims + 1] = ("sizeof(%s) %s %s"):format(name, comparison, size)
      for field, offset in fields:gmatch "(%S+)@(%d+)" do
        claims[#claims + 1] = ("offsetof(%s, %s) == %s"):format(name, field, offset)
      end
    end
    assert_claims(claims)
  end

  it("holds for the structs that never change", function() assert_structs(FIXED, "==") end)

  it("holds for the structs that grow at their end", function() assert_structs(GROWING, ">=") end)

  it("holds for the values of enums", function()
    local claims = {}
    for names in ENUMS:gmatch "[^.]+" do
      local value = 0
      for name in names:gmatch "%S+" do
        claims[#claims + 1], value = ("%s == %d"):format(name, value), value + 1
      end
    end
    assert_claims(claims)
  end)
end)
