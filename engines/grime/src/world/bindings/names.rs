//! The names that the engine gives to Escape from Monkey Island's scripts, and which of them are built.

use std::sync::LazyLock;

use super::BY_NAME;
use crate::script::is_standard;

const NAMES: &str = "\
    ActivateActorShadow ActorActivateShadow ActorLookAt ActorPuckOrient ActorStopMoving ActorToClean \
    AddShadowPlane AdvanceChore AdvanceLayerFrame AreWeInternational AttachActor AttachToResources \
    BlastImage BlastRect BlastText ChangePrimitive ChangeTextObject CheckForFile CleanBuffer \
    ClearOverworld ClearSpecialtyTexture CompleteActorChore CompleteChore DetachActor \
    DetachFromResources DimRegion DimScreen DisableControl Display dofile DrawLine DrawPolygon \
    DrawRectangle DriveActorTo EnableActorPuck EnableAudioGroup EnableControl EnableDebugKeys \
    EnableVoiceFX EngineDisplay Enumerate3DDevices EnumerateVideoDevices EscapeMovie exit ExpireText \
    FadeInChore FadeOutChore FileFindDispose FileFindFirst FileFindNext FlushControls ForceRefresh \
    FreeImage FreeLayer FreeObjectState FreeSound FRUTEY_Begin FRUTEY_End FunctionName GammaEnabled \
    GetActiveCD GetActorChores GetActorCostume GetActorCostumeDepth GetActorLookRate \
    GetActorNodeLocation GetActorPos GetActorPuckVector GetActorRect GetActorRot GetActorSector \
    GetActorSortOrder GetActorTalkColor GetActorTimeScale GetActorWalkRate GetActorWorldPos \
    GetActorYawToPoint GetAngleBetweenActors GetAngleBetweenVectors GetCameraActor GetCameraFOV \
    GetCameraLookVector GetCameraPitch GetCameraPosition GetCameraRoll GetCameraYaw GetColorComponents \
    GetControlState GetCPUSpeed GetCurrentScript GetCurrentSetup GetDiskFreeSpace GetFontDimensions \
    GetImage GetMemoryCardId GetMemoryUsage GetPointSector GetSaveGameData \
    GetSaveGameImage GetSectorName GetSectorOppositeEdge GetShrinkPos GetSoundVolume GetSpeechMode \
    GetTextCharPosition GetTextObjectDimensions GetTextSpeed GetTranslationMode GetVideoDevices \
    GetVisibleThings ImFadeParam ImFlushStack ImGetMillisecondPosition ImGetMusicVol ImGetParam \
    ImGetSfxVol ImGetVoiceVol ImPause ImPopState ImPushState ImResume ImSelectSet ImSetMusicVol \
    ImSetParam ImSetSequence ImSetSfxVol ImSetState ImSetVoiceEffect ImSetVoiceVol ImStartSound \
    ImStateHasEnded ImStateHasLooped ImStopAllSounds ImStopSound InputDialog IrisDown IrisUp \
    Is3DHardwareEnabled IsActorChoring IsActorInSector IsActorMoving IsActorResting IsActorTurning \
    IsChoreLooping IsChorePlaying IsChoreValid IsFullscreenMoviePlaying IsMessageGoing IsMoviePlaying \
    IsPointInSector IsSoundPlaying JustLoaded KillActorShadows KillPrimitive KillTextObject \
    LightMgrSetChange LightMgrStartup Load LoadActor LoadBundle LoadCostume LoadSound LocalizeString \
    LockBackground LockChore LockChoreSet LockFont LockSet MakeColor MakeCurrentSet MakeCurrentSetup \
    MakeScreenTextures MakeSectorActive MakeTextObject NewLayer NewObjectState NextSetup \
    NukeAllScriptLocks NukeResources OverWorldToScreen PauseChore PauseMovie PerSecond PitchCamera \
    PlayActorChore PlayActorChoreLooping PlayChore PlayLoadedSound PlayLoadedSoundFrom PlaySound \
    PlaySoundAt PlaySoundFrom PointActorAt PopActorCostume PopText PreRender PreviousSetup \
    PrintActorCostumes PrintDebug PrintError PrintLine PrintWarning PurgePrimitiveQueue PurgeText \
    PushActorCostume PushText PutActorAt PutActorAtInterest PutActorInOverworld PutActorInSet \
    ReadRegistryValue remove RemoveActorFromOverworld RenderModeUser ResetTextures RestoreIMuse \
    RollCamera RotateVector Save SaveIMuse SayLine ScreenShot ScreenshotForSavegame SectEditDelete \
    SectEditForgetIt SectEditInsert SectEditPlace SectEditSelect SectEditSortAdd SendObjectToBack \
    SendObjectToFront SetActiveCD SetActiveShadow SetActorChoreLooping SetActorClipActive \
    SetActorClipPlane SetActorCollisionMode SetActorCollisionScale SetActorColormap SetActorConstrain \
    SetActorCostume SetActorFollowBoxes SetActorFOV SetActorFrustrumCull SetActorGlobalAlpha \
    SetActorHead SetActorHeadLimits SetActorInvClipNode SetActorLighting SetActorLocalAlpha \
    SetActorLookRate SetActorMumblechore SetActorPitch SetActorReflection SetActorRestChore SetActorRoll \
    SetActorRot SetActorScale SetActorShadowPlane SetActorShadowPoint SetActorShadowValid \
    SetActorSortOrder SetActorTalkChore SetActorTalkColor SetActorTimeScale SetActorTurnChores \
    SetActorTurnRate SetActorVisibility SetActorWalkChore SetActorWalkDominate SetActorWalkRate \
    SetAmbientLight SetCameraFOV SetCameraInterest SetCameraPosition SetCameraRoll SetChoreLooping \
    SetEmergencyFont SetGamma SetGroupVolume SetHardwareState SetLayerFrame SetLayerSortOrder \
    SetLightIntensity SetLightPosition SetObjectType SetOffscreenTextPos SetReplayMode \
    SetReverb SetSayLineDefaults SetSelectedActor SetShadowColor \
    SetSoundPosition SetSoundVolume SetSpeechMode SetTextSpeed SetTranslationMode SetVideoDevices \
    ShrinkBoxes ShutUpActor SpewStartup StartFullscreenMovie StartMovie StopActorChore StopActorChores \
    StopAllSounds StopChore StopMovie StopSound SubmitSaveGameData TextFileGetLine TextFileGetLineCount \
    ThumbnailFromFile ToggleDebugDraw ToggleDrawActorStats ToggleDrawBBoxes ToggleDrawCameras \
    ToggleDrawFPS ToggleDrawLights ToggleDrawPerformance ToggleDrawSectors ToggleOverworld TurnActor \
    TurnActorTo TurnLightOn UndimAll UndimRegion UnloadActor UnLockBackground UnlockChore UnlockChoreSet \
    UnLockSet UnShrinkBoxes UpdateSoundPosition WalkActorForward WalkActorTo WalkActorToAvoiding \
    WalkActorVector WorldToScreen WriteRegistryValue YawCamera";

/// They manage memory, the disc or the display, all of which Greenroom does for itself.
const NOTHING_TO_DO: &str = "\
    AttachToResources CleanBuffer ClearSpecialtyTexture DetachFromResources Display EngineDisplay ForceRefresh \
    LightMgrSetChange LightMgrStartup LoadCostume LockBackground LockChore LockChoreSet NukeAllScriptLocks \
    NukeResources ResetTextures SetHardwareState SetVideoDevices UnLockBackground UnlockChore UnlockChoreSet";

/// ResidualVM plays the game to its end with these empty, so there is nothing to learn them from.
const EMPTY_IN_RESIDUALVM: &str = "\
    DriveActorTo EnableActorPuck EnableDebugKeys EnableVoiceFX FRUTEY_Begin FRUTEY_End ImSetVoiceEffect JustLoaded \
    PrintActorCostumes SectEditDelete SectEditForgetIt SectEditInsert SectEditPlace SectEditSelect \
    SectEditSortAdd SetActorClipActive SetActorClipPlane SetActorConstrain SetActorFOV SetActorFrustrumCull \
    SetActorInvClipNode SetAmbientLight SetCameraInterest SetEmergencyFont SetGamma SetOffscreenTextPos \
    SetReplayMode SetReverb SpewStartup ToggleDebugDraw ToggleDrawActorStats ToggleDrawBBoxes ToggleDrawCameras \
    ToggleDrawFPS ToggleDrawLights ToggleDrawPerformance ToggleDrawSectors";

/// They work on Grim Fandango's bitmaps, models, object states, hand-made shadows or iMUSE.
const GRIM_FANDANGOS: &str = "\
    ActivateActorShadow ActorPuckOrient ActorToClean AddShadowPlane BlastImage FreeImage FreeObjectState \
    GetActorNodeLocation GetImage GetSaveGameImage ImFadeParam ImGetParam ImSetParam ImSetSequence ImStartSound \
    ImStopSound NewObjectState PlaySoundAt PreRender PutActorAtInterest RestoreIMuse SaveIMuse ScreenShot \
    SendObjectToBack SendObjectToFront SetActiveShadow SetActorColormap SetActorShadowPlane SetActorShadowPoint \
    SetActorShadowValid SetActorWalkDominate SetObjectType SetShadowColor SetSoundPosition";

pub fn all() -> impl Iterator<Item = &'static str> {
    NAMES.split(' ')
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

pub fn has_nothing_to_do(name: &str) -> bool {
    is_among(NOTHING_TO_DO, name)
}

/// The name, if it is that of an engine function that is not built.
pub fn unbuilt(name: &[u8]) -> Option<&'static str> {
    static UNBUILT: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let is_answered = |name: &&str| {
            BY_NAME.contains_key(name.as_bytes()) || is_standard(name) || has_nothing_to_do(name)
        };
        all().filter(|name| !is_answered(name)).collect()
    });
    UNBUILT.iter().copied().find(|own| own.as_bytes() == name)
}

/// The text of `docs/grime-functions.md`.
pub fn table() -> String {
    const STATES: [(&str, &str); 5] = [
        ("built", "It does its work"),
        ("nothing to do", "It manages memory, the disc or the display"),
        (
            "empty in ResidualVM",
            "Not built. ResidualVM, which plays the game to its end, leaves it empty too",
        ),
        ("Grim Fandango's", "Not built. It works on that game's bitmaps, models, shadows or sound"),
        ("not built", "Bink films, and the debugging dialog"),
    ];
    let state = |name: &str| {
        let is_built = BY_NAME.contains_key(name.as_bytes()) || is_standard(name);
        let listed = [NOTHING_TO_DO, EMPTY_IN_RESIDUALVM, GRIM_FANDANGOS].map(|names| is_among(names, name));
        STATES[[is_built].into_iter().chain(listed).position(|holds| holds).unwrap_or(4)].0
    };
    let count = |wanted| all().filter(|name| state(name) == wanted).count();
    let key = STATES.map(|(state, meaning)| format!("| {state} | {} | {meaning} |\n", count(state))).concat();
    let rows: String = all().map(|name| format!("| `{name}` | {} |\n", state(name))).collect();
    format!(
        "# GrimE's engine functions\n\n\
         Generated by `greenroom grime functions`; a test keeps it current.\n\n\
         There are {} names. A call of one that is not built gives nothing, and is reported once.\n\n\
         | State | Count | Meaning |\n|---|---|---|\n{key}\n| Function | State |\n|---|---|\n{rows}",
        all().count()
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_function_has_a_real_name_and_one_definition() {
        let defined: Vec<_> =
            super::super::GROUPS.into_iter().flat_map(|group| group.0).map(|function| function.0).collect();
        assert_eq!((super::all().count(), defined.len()), (341, super::BY_NAME.len()));
        let listed = [super::NOTHING_TO_DO, super::EMPTY_IN_RESIDUALVM, super::GRIM_FANDANGOS];
        for name in defined.into_iter().chain(listed.into_iter().flat_map(|names| names.split(' '))) {
            assert!(super::all().any(|real| real == name), "{name}");
        }
    }
}
