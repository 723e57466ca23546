# Installs backcheck: finds Python, gets the source, runs the quick tests, and hands over to
# `backcheck install`. For Windows PowerShell 5.1 and later; 5.1 needs this file to stay ASCII.
# The outer braces make a download that was cut off a syntax error, so none of it runs, and the
# inner ones keep our variables out of the user's session.
if ($true) { & {
    param([string[]]$Words)

    # The project's public git or archive URL, once it has one. install.sh has the same line.
    $DEFAULT_SOURCE = ''

    $ScriptFile = {}.File  # empty under `irm | iex`
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue'  # the progress bar makes 5.1 download slowly
    $Usage = @'
Usage: install.ps1 [OPTION...]

  --host NAME     claude (the default), codex, copilot or gemini
  --scope SCOPE   user (the default), project or local
  --no-rule       leave the agent's instructions alone; --rule adds the rule after all
  --dry-run       only say what would change
  --skip-tests    do not run the quick tests first
  --test-only     run the quick tests, and install nothing
  --demo          watch each check catch something, and install nothing
  --uninstall     remove what was installed
  --from SOURCE   a git URL, a .tar.gz or .zip URL, or a path (or set BACKCHECK_SOURCE)

-Scope, -NoRule and so on work too. BACKCHECK_PYTHON names the Python to use.
'@

    function Read-Options {
        $options = @{ Action = 'install'; Tests = $true; From = ''; Install = @(); Both = @() }
        for ($i = 0; $i -lt $Words.Count; $i++) {
            $word, $value = $Words[$i] -split '=', 2
            $name = if ($word -like '-*') { $word -replace '-' } else { '' }
            if ($name -in 'host', 'scope', 'from' -and -not $value) {
                if (++$i -ge $Words.Count) { throw "$word needs a value." }
                $value = $Words[$i]
            }
            if ($name -eq 'scope') {
                if ($value -notin 'user', 'project', 'local') { throw '--scope must be user, project or local.' }
                $options.Both += "--scope=$($value.ToLowerInvariant())"
            }
            elseif ($name -eq 'host') {
                if ($value -notin 'claude', 'codex', 'copilot', 'gemini') { throw '--host must be claude, codex, copilot or gemini.' }
                $options.Both += "--host=$($value.ToLowerInvariant())"
            }
            elseif ($name -eq 'rule') { $options.Install += '--rule' }
            elseif ($name -eq 'from') { $options.From = $value }
            elseif ($name -eq 'norule') { $options.Install += '--no-rule' }
            elseif ($name -eq 'dryrun') { $options.Both += '--dry-run' }
            elseif ($name -eq 'skiptests') { $options.Tests = $false }
            elseif ($name -notin 'testonly', 'demo', 'uninstall', 'help', 'h') { throw "unknown option $word; see --help." }
            elseif ($options.Action -ne 'install') { throw "$($options.Word) and $word do not go together." }
            else { $options.Action, $options.Word = $name, $word }
        }
        $options
    }

    # Returns all that a program prints. In 5.1, redirected stderr would otherwise be an error.
    function Read-Output([string]$Program, [string[]]$Arguments) {
        $ErrorActionPreference = 'Continue'
        & $Program @Arguments 2>&1 | ForEach-Object { "$_" }
    }

    # Each candidate is run: a store stub fails, and a shim gives the interpreter behind it.
    function Find-Python {
        # JSON keeps the path ASCII, whatever the console's code page.
        $probe = 'import json, sys; sys.version_info >= (3, 9) or sys.exit(1); print(json.dumps(sys.executable))'
        $names = if ($env:BACKCHECK_PYTHON) { $env:BACKCHECK_PYTHON } else { 'python3', 'python', 'py' }
        foreach ($command in Get-Command $names -All -CommandType Application -ErrorAction SilentlyContinue) {
            try { $said = @(Read-Output $command.Path @('-I', '-c', $probe)) -like '"*"' } catch { continue }
            if ($LASTEXITCODE -eq 0 -and $said) { return ConvertFrom-Json $said[-1] }
        }
        throw 'found no working Python 3.9 or newer. Install one, or name it in BACKCHECK_PYTHON.'
    }

    function Test-Source([string]$Folder) {
        $Folder -notmatch '://|^\w+@' -and (Test-Path -LiteralPath "$Folder/lib/backcheck/__main__.py")
    }

    function Expand-Download([string]$From, [string]$Folder) {
        $archive = $From
        if ($From -match '://') {
            $archive = Join-Path $Work 'archive'
            # 5.1 may offer only protocols that servers have dropped.
            $protocols = [Net.ServicePointManager]::SecurityProtocol
            if ($protocols -ne 0) { [Net.ServicePointManager]::SecurityProtocol = $protocols -bor 3072 }
            try { Invoke-WebRequest -UseBasicParsing -Uri $From -OutFile $archive }
            catch { throw "could not download ${From}: $($_.Exception.Message) Nothing was changed." }
        }
        foreach ($module in 'zipfile', 'tarfile') {
            $null = Read-Output $Python @('-I', '-m', $module, '-e', $archive, $Folder)
            if ($LASTEXITCODE -eq 0) { return }
        }
        throw "$From is not a whole archive. Nothing was changed."
    }

    function Get-Source([string]$From) {
        if (-not $From) { $From = $env:BACKCHECK_SOURCE }
        if (-not $From) { $From = $DEFAULT_SOURCE }
        if (-not $From) { throw 'say where the source is, with --from URL or BACKCHECK_SOURCE.' }
        if (Test-Source $From) { return Convert-Path -LiteralPath $From }
        Write-Host "Fetching $From"
        $folder = Join-Path $Work 'source'
        if ($From -match '\.(tar\.gz|tgz|tar|zip)(\?|$)|/(tar|zip)ball/') { Expand-Download $From $folder }
        elseif (-not (Get-Command git -ErrorAction SilentlyContinue)) { throw "git is needed for $From. Install it, or give an archive's URL." }
        else {
            Read-Output git @('clone', '--quiet', '--depth', '1', '--', $From, $folder) | Write-Host
            if ($LASTEXITCODE -ne 0) { throw "could not clone $From. Nothing was changed." }
        }
        foreach ($candidate in @($folder) + [IO.Directory]::GetDirectories($folder)) {
            if (Test-Source $candidate) { return $candidate }
        }
        throw "$From does not hold backcheck. Nothing was changed."
    }

    function Invoke-Python([string[]]$Arguments, [string]$Failure) {
        $ErrorActionPreference = 'Continue'
        & $Python -I -B @Arguments
        if ($LASTEXITCODE -ne 0) { throw $Failure }
    }

    function Invoke-Action([hashtable]$Options) {
        $from = $Options.From
        if (-not $from -and $ScriptFile -and (Test-Source (Split-Path $ScriptFile))) { $from = Split-Path $ScriptFile }
        # The installed copy can remove itself, with no download.
        $program = if ($env:CLAUDE_CONFIG_DIR) { "$env:CLAUDE_CONFIG_DIR/backcheck" } else { "$HOME/.claude/backcheck" }
        if ($Options.Action -ne 'uninstall' -or $from -or -not (Test-Path -LiteralPath "$program/__main__.py")) {
            $source = Get-Source $from
            $program = "$source/lib/backcheck"
        }
        $action = $Options.Action
        if ($action -eq 'testonly' -or ($action -eq 'install' -and $Options.Tests)) {
            Invoke-Python @("$source/tests/preflight.py", $Work) 'the tests failed. Nothing was changed.'
        }
        $passed = @{ demo = @(); uninstall = $Options.Both; install = $Options.Both + $Options.Install }
        if ($passed.ContainsKey($action)) { Invoke-Python (@($program, $action) + $passed[$action]) "$action did not succeed." }
    }

    $Work = Join-Path ([IO.Path]::GetTempPath()) "backcheck-$([Guid]::NewGuid())"
    try {
        $Options = Read-Options
        if ($Options.Action -in 'help', 'h') { return $Usage }
        $Python = Find-Python
        $null = [IO.Directory]::CreateDirectory($Work)
        Invoke-Action $Options
    }
    catch {
        $message = "backcheck: $($_.Exception.Message)"
        # Under `iex`, exit would close the user's window.
        if (-not $ScriptFile) { throw $message }
        [Console]::Error.WriteLine($message)
        exit 1
    }
    finally {
        if (Test-Path -LiteralPath $Work) { Remove-Item -LiteralPath $Work -Recurse -Force -ErrorAction SilentlyContinue }
    }
} $args }
