---@meta wits.journal

---What a host has done, as bytes. The binding and the C API add to it too.
---@class wits.Journal
---@field add fun(self: wits.Journal, bytes: string)
---@field length fun(self: wits.Journal): integer raises if it ever lacked memory
---@field checksum fun(self: wits.Journal, before: integer): integer goes on with a CRC-32
---@field move_to fun(self: wits.Journal, file: file*): true?, string? writes it, and empties it
---@field give_control fun(self: wits.Journal, to_host: boolean)

---@class wits.journal
---@field platform string such as "Linux x86_64 glibc 2.36"
---@field new fun(): wits.Journal
---@field stamp fun(container: table): integer changes whenever the table does
---@field next_changed fun(tables: table, stamps: table, from: integer, to: integer): integer?
---@field new_userdata fun(metatable: table?): userdata
---@field address_of fun(value: any): integer? of a light userdata
---@field pointer_to fun(address: integer): lightuserdata
local journals = {}

return journals
