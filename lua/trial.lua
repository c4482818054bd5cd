#!lua
-- trial: does nothing. Redis refuses it as it would decide.lua, which has the same first line: when
-- it is out of memory, cannot write to its disk, or is short of replicas.

return 1
