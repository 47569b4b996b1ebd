-- From a mistake to its fix, and then a rename, in a copy of the village's trees. `.ci/neovim` runs this.

local function wait(what, has_happened)
  assert(vim.wait(60000, has_happened, 10), "waited in vain for " .. what .. ": " .. vim.inspect(vim.diagnostic.get()))
end

local function go_to(pattern)
  assert(vim.fn.search(pattern, "cw") > 0, pattern .. " is not in the file")
end

vim.cmd("filetype on")
vim.cmd.edit("guard.ron")
wait("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)

-- The wide letters come first, so that a column which is counted wrongly spoils the fix.
go_to('If("health < nerve")')
vim.api.nvim_set_current_line('/* é😀 */ If("helth < nerve"),')
wait("the problem", function() return #vim.diagnostic.get(0) > 0 end)
local problem = vim.diagnostic.get(0)[1]
assert(problem.message:find("did you mean `health`"), problem.message)
assert(vim.api.nvim_get_current_line():sub(problem.col + 1, problem.end_col) == "helth")

go_to("helth")
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait("the fix", function() return #vim.diagnostic.get() == 0 end)
assert(vim.api.nvim_get_current_line() == '/* é😀 */ If("health < nerve"),')

go_to("retreat")
vim.lsp.buf.rename("moves/run")
wait("the rename", function() return vim.api.nvim_get_current_line():find('"moves/run"') ~= nil end)
vim.cmd.wall()
assert(vim.uv.fs_stat("moves/run.ron") and not vim.uv.fs_stat("retreat.ron"))

go_to("moves/run")
vim.lsp.buf.definition()
wait("the definition", function() return vim.endswith(vim.api.nvim_buf_get_name(0), "moves/run.ron") end)
print("Neovim " .. tostring(vim.version()) .. " found a mistake, mended it and renamed a tree.\n")
