//! The names that the engine gives to Escape from Monkey Island's scripts, and which of them are built.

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
    GetImage GetMemoryCardId GetMemoryUsage GetPointSector GetResidualVMPreference GetSaveGameData \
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
    SetResidualVMPreference SetReverb SetSayLineDefaults SetSelectedActor SetShadowColor \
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
    AttachToResources ClearSpecialtyTexture DetachFromResources Display EngineDisplay ForceRefresh \
    LightMgrSetChange LightMgrStartup LoadCostume LockBackground LockChore LockChoreSet LockSet \
    NukeAllScriptLocks NukeResources ResetTextures SetHardwareState SetVideoDevices UnLockBackground \
    UnLockSet UnlockChore UnlockChoreSet";

pub fn all() -> impl Iterator<Item = &'static str> {
    NAMES.split(' ')
}

pub fn has_nothing_to_do(name: &str) -> bool {
    NOTHING_TO_DO.split(' ').any(|idle| idle == name)
}

/// The text of `docs/grime-functions.md`.
pub fn table() -> String {
    const STATES: [&str; 3] = ["built", "nothing to do", "not built"];
    let state = |name: &str| match BY_NAME.contains_key(name.as_bytes()) || is_standard(name) {
        true => STATES[0],
        false => STATES[2 - usize::from(has_nothing_to_do(name))],
    };
    let [built, idle, absent] = STATES.map(|wanted| all().filter(|name| state(name) == wanted).count());
    let rows: String = all().map(|name| format!("| `{name}` | {} |\n", state(name))).collect();
    format!(
        "# GrimE's engine functions\n\n\
        Generated by `greenroom grime functions`; a test keeps it current.\n\n\
        Of {} names, {built} are built. {idle} have nothing to do, since they manage memory, the disc or the display.\n\
        {absent} are not built: a call gives nothing, and is reported once.\n\n\
        | Function | State |\n|---|---|\n{rows}",
        all().count()
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_function_has_a_real_name_and_one_definition() {
        let defined: Vec<_> = super::super::GROUPS.into_iter().flatten().map(|function| function.0).collect();
        assert_eq!((super::all().count(), defined.len()), (343, super::BY_NAME.len()));
        for name in defined.into_iter().chain(super::NOTHING_TO_DO.split(' ')) {
            assert!(super::all().any(|real| real == name), "{name}");
        }
    }
}
