; Installs for one user, so it needs no administrator. windows.py defines VERSION, STAGE and OUT.
Unicode true
!include MUI2.nsh

Name "Loam"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Loam"
RequestExecutionLevel user
SetCompressor /SOLID lzma

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Loam"
!define MUI_ICON "${STAGE}\loam.ico"
!define MUI_UNICON "${STAGE}\loam.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\loam.exe"

; There is no choice of folder, so that the uninstaller never works in one that holds the user's own files.
!insertmacro MUI_PAGE_LICENSE "${STAGE}\manual\LICENSE"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!define ANNOUNCE_FILE_TYPES "System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'"

Section
    SetOutPath "$INSTDIR"
    File /r "${STAGE}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\Loam.lnk" "$INSTDIR\loam.exe" "" "$INSTDIR\loam.ico"

    WriteRegStr HKCU "Software\Classes\.mud" "" "Loam.Project"
    WriteRegStr HKCU "Software\Classes\Loam.Project" "" "Loam project"
    WriteRegStr HKCU "Software\Classes\Loam.Project\DefaultIcon" "" "$INSTDIR\loam.ico"
    WriteRegStr HKCU "Software\Classes\Loam.Project\shell\open\command" "" '"$INSTDIR\loam.exe" "%1"'
    ${ANNOUNCE_FILE_TYPES}

    WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "Loam"
    WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "$INSTDIR\loam.ico"
    WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
SectionEnd

Section Uninstall
    Delete "$INSTDIR\loam.exe"
    Delete "$INSTDIR\loam-player.exe"
    Delete "$INSTDIR\loam.ico"
    Delete "$INSTDIR\uninstall.exe"
    RMDir /r "$INSTDIR\manual"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Loam.lnk"

    ReadRegStr $0 HKCU "Software\Classes\.mud" ""
    StrCmp $0 "Loam.Project" 0 +2
    DeleteRegValue HKCU "Software\Classes\.mud" ""
    DeleteRegKey HKCU "Software\Classes\Loam.Project"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    ${ANNOUNCE_FILE_TYPES}
SectionEnd
