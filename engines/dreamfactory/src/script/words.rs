//! Every id that a token may carry.

use serde::{Deserialize, Serialize};

use crate::format::Version;

/// Each run begins at its id and counts up.
macro_rules! words {
    ($($id:literal: $first:ident $($rest:ident)*;)*) => {
        /// A keyword, an operator or a command, under its version 4 name where it has one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[repr(u16)]
        pub enum Word { $($first = $id, $($rest,)*)* }

        const ALL: &[(Word, &str)] =
            &[$((Word::$first, stringify!($first)), $((Word::$rest, stringify!($rest)),)*)*];
    };
}

words! {
    4001: Code Global Local EndCode ExitCode If EndIf Else Switch EndSwitch Case For To Step EndFor While EndWhile
        Open Close Comma True False Not Return PassCode Me Target DumpLocal DumpGlobal
        Permanent DumpPermanent Default OpenIndex CloseIndex;
    8001: Plus Minus Times Divide And Or Join Equal Unequal Greater Less AtLeast AtMost;
    12001: Message HideCursor ShowCursor Delay MakeLoop WalkToStar MakeCricket ExportClut VisualEffect StopWalk
        StopLoop StopCricket OpenCastFile CloseCastFile ActorScript SendToActor PlayMovie OpenPuppetFile
        OpenTrackFile CloseTrackFile PlayTheme SingleSound MultipleSound DualSound BothSound VoiceSound Plugin
        HaltSound HaltTheme HaltVoice BootScript OpenSetFile CloseSetFile SendToScene SetScript SceneScript
        PaintingScript Clut Cursor Debugger PuppetClear ClosePuppetFile PuppetSpeak PuppetBevel SendToPuppet
        PuppetScript CastScript SendToCast BlackToScreen;
    12050: ScreenToBlack BlackScreen ForceUpdate Error PropScript SendToProp OpenShopFile CloseShopFile ShopScript
        SendToShop OpenStageFile CloseStageFile GoToFlat StageScript FlatScript ButtonScript SendToPainting
        SendToSet SendToButton SendToFlat SendToStage Quit TurnToDeg FlushEvents PuppetGrab ActorInstance
        PropInstance SaveGame OpenGame NoteDialog DrawString SendToBoot MixClut PuppetScramble PuppetSubtitle
        ActorWarm PropWarm ShopWarm CastWarm PostScript SendToPost ServerScript SendToServer ActorDelete PropDelete
        NetConnect NetDisconnect NetBroadcast NetJoinGroup NetLeaveGroup;
    12100: WalkOnPath WalkToXyz WalkOnRoad WalkOnFrames ActorHide PropHide Reboot ActorLock PropLock ShopLock
        CastLock;
    12111: CreateMenu AppendItem DrawMenus ClearMenus ChangeItem ActorSeek PropSeek ProfileStart LaunchExit PlayQt
        ActorSound PropSound LaunchRoad FlatWarm SceneWarm RoadWarm DeleteFile BuildFileNames QuadScript SendToQuad
        PlayDvd PlayMpeg OpenTextFile SaveTextFile CleanTextFile AddTextString NetCatchUp NetSync FlushCache
        PlayActiveMovie PlaySmacker;
    16001: ActorVisible ActorDeg ActorXyz ActorXy ActorIs3d ActorStar SetVisible StageVisible Path Result
        CurrentView ActorDist PropDist ActorPose PropVisible PropDeg PropXyz PropXy PropIs3d PropStar ActorSet
        FrameRate ActorSpeed ActorScale PropView;
    16026: SysParam PropSet PropScale CurrentScene Variable CurrentDeg PropOwner WaveVolume CurrentCd CameraHi
        ActorTurn MenuVisible SoundPan SoundLoop SoundVol ThemeVol PropValue ActorOwner ActorValue KeyAborts
        PauseLoop PauseCricket PauseWalk PuppetParam PuppetVisible ActorZClip PropZClip PuppetBase ThemePan SetParam
        StageParam;
    16057: StageOrigin CmdKeyItem ActorInk PropInk PropSnap ActorSnap CheckItem GrayItem StageFlat DoubleBuffer
        CameraPitch CameraFov ActorFlip PropFlip ScreenBrightness ScreenContrast ActorBrightness ActorContrast
        ActorLitBy PropBrightness PropContrast PropLitBy MovieBrightness MovieContrast PuppetBrightness
        PuppetContrast SetBrightness SetContrast StageBrightness StageContrast NodeQuality CameraRoll ThemeOrder
        RegistryString RegistryNumber SingleBuffer PropPitch PropRoll PropIsFacer ActorPitch ActorRoll ActorIsFacer
        PropIsTrue3d ActorIsTrue3d CameraXyz;
    20001: Random PointX PointY MakePoint Button Mouse StillDown Tick IsWalk IsLoop IsCricket CountActors
        IndexToActor CountSounds IndexToSound SoundDone PointInPainting CountPaintings CountScenes IndexToScene
        SendToPostFx IndexToPainting ActorExists PropExists StringToNum NumToString FreeMem PuppetEvent CountCasts
        IndexToCast CountProps IndexToProp CountShops IndexToShop CountFlats IndexToFlat FlatToIndex CurrentFlat
        PointInActor PointInProp PointInSet PointInStage PointInButton CountButtons IndexToButton CountPuppets
        IndexToPuppet CurrentStage CurrentPuppet;
    20050: Type CountGlobals IndexToGlobal CurrentSet FindWord Substring StringLength PutWord OptionKey ShiftKey
        CommandKey CalcVectX CalcVectY OldCameraXyz PlayerXyz MachineType MachineSpeed FileExists QuestionDialog
        TextDialog HitTest CalcDeg CalcTurn StarXyz Frame CountTracks IndexToTrack CurrentSound CurrentVoice
        CurrentTheme SoundRate CalcDist CalcMod ActionFrame SendToActorFx SendToSceneFx SendToPuppetFx SendToCastFx
        SendToPropFx SendToShopFx SendToPaintingFx SendToSetFx SendToButtonFx SendToFlatFx SendToStageFx
        SendToBootFx SceneXyz VoiceDone PluginFx WalkDest;
    20100: SendToServerFx IndexToCricket IndexToLoop IndexToWalk CountCrickets CountLoops CountWalks CountBevels
        Sqrt PluginExists NetworkOn NetCountMembers NetIndexToMember NetOurId NetMessageSender NetMessageGroup
        RoadAhead StringWidth CountViews IndexToView SysMem HeapSize;
    20122: StageWidth StageHeight IsDebugging CountMenus CountItems IndexToItem IndexToMenu CountPermanents
        IndexToPermanent ActorOrder PropOrder SoundTicks CalcAnd CalcOr CalcLeft CalcRight CalcSet CalcClear
        ProfileStop CountExits IndexToExit DegDiff DegMask SetWidth SetHeight CopyLocal DegToSimple SimpleToDeg
        NearExit NodeScroll CalcRgb SpaceBar;
    20155: SetDepth SetColor Key VolumeName FileName DiskSpace CountFileNames IndexToFileName PointInQuad
        CountQuads IndexToQuad SendToQuadFx CalcPoint SoundExists ThemeExists HasMem Serial NoRepeat StageColor
        CountTextStrings IndexToTextString NetClientLatency NetRandom NetTick NetIdToString StringToNetId
        StringToAscii AsciiToString CountFolderNames IndexToFolderName CountPuppetSounds IndexToPuppetSoundName
        IndexToPuppetSubtitle;
    24001: BarnDoorClose BarnDoorOpen IrisClose IrisOpen ScrollDown ScrollUp ScrollRight ScrolLeft Venetian
        WipeDown WipeUp WipeRight WipeLeft Plain TurnRight TurnLeft TurnUp TurnDown NoDraw PhotoDissolve
        TurnHalfRight;
}

/// Names that version 5 gave to old ids, which the compiler also takes.
const RESPELT: [(&str, Word); 6] = [
    ("actorhead", Word::ActorDeg),
    ("calchead", Word::CalcDeg),
    ("controlkey", Word::CommandKey),
    ("setscene", Word::CurrentScene),
    ("setview", Word::CurrentView),
    ("turntohead", Word::TurnToDeg),
];

impl Word {
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.iter().map(|&(word, _)| word)
    }

    pub fn from_id(id: u16) -> Option<Self> {
        ALL.binary_search_by_key(&id, |&(word, _)| word as u16).ok().map(|index| ALL[index].0)
    }

    pub fn named(name: &str, version: Version) -> Option<Self> {
        let known = ALL.iter().rev().filter(|(word, _)| version == Version::Five || !word.is_new());
        let mut named = known.filter(|(word, own)| word.spelling(own, version).eq_ignore_ascii_case(name));
        let respelt =
            || RESPELT.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|&(_, word)| word);
        // Of the two ids named `cameraxyz`, version 5 uses the lower.
        named.next_back().map(|&(word, _)| word).or_else(|| respelt().filter(|_| version == Version::Five))
    }

    pub fn name(self, version: Version) -> String {
        self.spelling(self.identifier(), version).to_ascii_lowercase()
    }

    pub(crate) fn identifier(self) -> &'static str {
        ALL.binary_search_by_key(&self, |&(word, _)| word).map_or("", |index| ALL[index].1)
    }

    fn spelling(self, identifier: &str, version: Version) -> &str {
        const OPERATORS: [&str; 13] = ["+", "-", "*", "/", "&", "|", "@", "=", "!=", ">", "<", ">=", "<="];
        match (self, version) {
            (Self::Open, _) => "(",
            (Self::Close, _) => ")",
            (Self::Comma, _) => ",",
            (Self::OpenIndex, _) => "[",
            (Self::CloseIndex, _) => "]",
            (Self::OldCameraXyz, _) => "cameraxyz",
            (Self::SysParam, Version::Four) => "propspeed",
            (Self::PhotoDissolve, Version::Four) => "turnhalfleft",
            _ => OPERATORS
                .get(usize::from((self as u16).wrapping_sub(Self::Plus as u16)))
                .unwrap_or(&identifier),
        }
    }

    /// Whether version 5 brought it.
    pub(crate) fn is_new(self) -> bool {
        matches!(self as u16, 4030..8000 | 12111..16000 | 16057..20000 | 20122..24000)
    }

    pub fn is_command(self) -> bool {
        self >= Self::Message
    }

    pub(crate) fn is_transition(self) -> bool {
        self >= Self::BarnDoorClose
    }

    /// Its last argument is a call, which the receiver runs.
    pub(crate) fn is_send(self) -> bool {
        self.identifier().starts_with("SendTo")
    }
}
