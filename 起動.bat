@echo off
rem Opens the console. Keep this file in cp932 with CRLF: cmd misreads batch files in UTF-8.
setlocal
title gm-assist
pushd "%~dp0"
if not exist run.py goto packed

rem Each name is tried, since the Microsoft Store's python.exe exists even where Python does not.
set "NEW_ENOUGH=import sys; sys.exit(min(sys.version_info[:2], (3, 11)) != (3, 11))"
set "PYTHON=py -3"
call %PYTHON% -c "%NEW_ENOUGH%" >nul 2>&1
if "%errorlevel%"=="0" goto found
set "PYTHON=python"
call %PYTHON% -c "%NEW_ENOUGH%" >nul 2>&1
if "%errorlevel%"=="0" goto found

chcp 932 >nul
echo gm-assist には Python 3.11 以降が必要ですが、見つかりませんでした。
echo.
echo   1. ブラウザーで https://www.python.org/downloads/ を開きます。
echo   2. Windows 用の Python をダウンロードして、インストールします。
echo      「Add python.exe to PATH」という項目が出たら、チェックを入れてください。
echo   3. 終わったら、このファイルをもう一度ダブルクリックします。
echo.
echo Install Python 3.11 or later from the address above, then double-click this file again.
goto failed

:packed
chcp 932 >nul
echo ZIP ファイルの中からは起動できません。
echo ZIP ファイルを右クリックして「すべて展開」を選び、展開したフォルダーの中のこのファイルを開いてください。
echo Extract the whole ZIP file first, and keep this file beside run.py.
goto failed

:found
call %PYTHON% run.py %*
if "%errorlevel%"=="0" exit /b 0

:failed
pause
exit /b 1
