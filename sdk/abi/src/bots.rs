//! id's bot library: the traps by which a game calls it, and `botlib_v1`, by which the library's module calls the host.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::Contents;

/// The module name under which the bot library imports its own traps.
pub const IMPORT_MODULE: &str = "botlib_v1";

/// The command of the library's `vmMain` that comes first, with a seed. All others but the next are a [`BotTrap`]'s
/// number, followed by the game's arguments.
pub const SEED_COMMAND: i32 = 0;
/// The command that has the library fetch [`EntityUpdate`]s, with their count.
pub const UPDATES_COMMAND: i32 = 1;

/// A box to move through the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct BotSweep {
    /// Where its origin starts.
    pub start: Vec3,
    /// Where its origin is bound.
    pub end: Vec3,
    /// Its lowest corner, from its origin.
    pub mins: Vec3,
    /// Its highest corner.
    pub maxs: Vec3,
    /// What stops it.
    pub mask: Contents,
}

/// One call of `trap_BotLibUpdateEntity`. The game needs no answer, so the host hands them over in batches.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct EntityUpdate {
    /// The entity.
    pub number: i32,
    /// Its `bot_entitystate_t`.
    pub state: [i32; 28],
}

/// Hands every trap of `botlib_v1` to the macro `$with`, as [`game_traps!`](crate::game_traps) does.
///
/// An argument is one of those of the game's trap that is being served, counted from 0.
#[macro_export]
macro_rules! botlib_traps {
    ($with:ident) => {
        $with! {
            /// Writes to the console.
            3000 print fn print(text: InArray<u8>, length: i32);
            /// Faults with a message. It does not return.
            3001 fail fn fail(text: InArray<u8>, length: i32);
            /// Holds a file of the search path for `take`. Gives its length, or -1.
            3002 hold_file fn hold_file(path: InArray<u8>, length: i32) -> i32;
            /// Holds the map's entity text for `take`, and gives its length.
            3003 hold_entity_text fn hold_entity_text() -> i32;
            /// Copies what is held, and lets go of it. The command for updates begins with those held.
            3004 take fn take(out: OutArray<u8>, size: i32);
            /// Copies the text at an argument as far as there is room, and gives the length copied.
            3005 argument_text fn argument_text(argument: i32, out: OutArray<u8>, size: i32) -> i32;
            /// Copies bytes from an offset past where an argument points.
            3006 read_argument fn read_argument(argument: i32, offset: i32, out: OutArray<u8>, length: i32);
            /// Copies bytes to where an argument points, if the game's trap writes there.
            3007 write_argument fn write_argument(argument: i32, data: InArray<u8>, length: i32);
            /// Sweeps a box through the world and every entity but `pass`.
            3008 trace fn trace(out: Out<Trace>, sweep: In<BotSweep>, pass: i32);
            /// Sweeps a box against one entity.
            3009 trace_entity fn trace_entity(out: Out<Trace>, sweep: In<BotSweep>, entity: i32);
            /// The contents of the world and its entities at a point.
            3010 point_contents fn point_contents(point: In<Vec3>) -> i32;
            /// The lowest and highest corner of an inline model; zeros if there is no such model.
            3011 model_bounds fn model_bounds(model: i32, out: Out<[Vec3; 2]>);
            /// Has a bot send a command, once the library has returned and before the game's trap does.
            3012 client_command fn client_command(client: i32, text: InArray<u8>, length: i32);
        }
    };
}

/// The types that [`botlib_traps!`](crate::botlib_traps) names, for its users to import.
pub mod types {
    pub use super::BotSweep;
    pub use crate::param::{In, InArray, Out, OutArray};
    pub use crate::{Trace, Vec3};
}

use types::*;

crate::botlib_traps!(trap_table);

macro_rules! bot_traps {
    ($($number:literal $variant:ident $name:literal $parameters:literal $result:literal;)*) => {
        /// A trap by which a game calls id's bot library.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(u32)]
        pub enum BotTrap {
            $(#[doc = concat!("`trap_", $name, "`")] $variant = $number,)*
        }

        impl BotTrap {
            /// Every one, in the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// `None` for a number that is not the library's.
            #[inline]
            pub const fn new(number: u32) -> Option<Self> {
                match number {
                    $($number => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The name under which a wasm module imports it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!("trap_", $name),)*
                }
            }

            /// A letter for each parameter: `i` an integer, `f` a float, `t` a text, `r` a pointer that is read, and
            /// `w` a pointer that is written, and perhaps read first.
            pub const fn parameters(self) -> &'static str {
                match self {
                    $(Self::$variant => $parameters,)*
                }
            }

            /// `i`, `f` or nothing.
            pub const fn result(self) -> &'static str {
                match self {
                    $(Self::$variant => $result,)*
                }
            }
        }
    };
}

impl BotTrap {
    /// The one that is imported under a name.
    pub fn named(import: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|trap| trap.name() == import)
    }
}

bot_traps! {
    200 Setup "BotLibSetup" "" "i";
    201 Shutdown "BotLibShutdown" "" "i";
    202 SetVariable "BotLibVarSet" "tt" "i";
    203 GetVariable "BotLibVarGet" "twi" "i";
    204 Define "BotLibDefine" "t" "i";
    205 StartFrame "BotLibStartFrame" "f" "i";
    206 LoadMap "BotLibLoadMap" "t" "i";
    207 UpdateEntity "BotLibUpdateEntity" "ir" "i";
    208 Test "BotLibTest" "iiii" "i";

    300 EnableArea "AAS_EnableRoutingArea" "ii" "i";
    301 BoxAreas "AAS_BBoxAreas" "rrwi" "i";
    302 AreaInfo "AAS_AreaInfo" "iw" "i";
    303 EntityInfo "AAS_EntityInfo" "iw" "";
    304 IsReady "AAS_Initialized" "" "i";
    305 PresenceBounds "AAS_PresenceTypeBoundingBox" "iww" "";
    306 Time "AAS_Time" "" "f";
    307 PointArea "AAS_PointAreaNum" "r" "i";
    308 SegmentAreas "AAS_TraceAreas" "rrwwi" "i";
    309 PointContents "AAS_PointContents" "r" "i";
    310 NextMapEntity "AAS_NextBSPEntity" "i" "i";
    311 KeyText "AAS_ValueForBSPEpairKey" "itwi" "i";
    312 KeyVector "AAS_VectorForBSPEpairKey" "itw" "i";
    313 KeyFloat "AAS_FloatForBSPEpairKey" "itw" "i";
    314 KeyInteger "AAS_IntForBSPEpairKey" "itw" "i";
    315 LinkCount "AAS_AreaReachability" "i" "i";
    316 TravelTime "AAS_AreaTravelTimeToGoalArea" "irii" "i";
    317 IsSwimming "AAS_Swimming" "r" "i";
    318 PredictMovement "AAS_PredictClientMovement" "wiriirriifiii" "i";

    400 Say "EA_Say" "it" "";
    401 SayTeam "EA_SayTeam" "it" "";
    402 Command "EA_Command" "it" "";
    403 Action "EA_Action" "ii" "";
    404 Gesture "EA_Gesture" "i" "";
    405 Talk "EA_Talk" "i" "";
    406 Attack "EA_Attack" "i" "";
    407 Use "EA_Use" "i" "";
    408 Respawn "EA_Respawn" "i" "";
    409 Crouch "EA_Crouch" "i" "";
    410 MoveUp "EA_MoveUp" "i" "";
    411 MoveDown "EA_MoveDown" "i" "";
    412 MoveForward "EA_MoveForward" "i" "";
    413 MoveBack "EA_MoveBack" "i" "";
    414 MoveLeft "EA_MoveLeft" "i" "";
    415 MoveRight "EA_MoveRight" "i" "";
    416 SelectWeapon "EA_SelectWeapon" "ii" "";
    417 Jump "EA_Jump" "i" "";
    418 DelayedJump "EA_DelayedJump" "i" "";
    419 Move "EA_Move" "irf" "";
    420 View "EA_View" "ir" "";
    421 EndRegular "EA_EndRegular" "if" "";
    422 GetInput "EA_GetInput" "ifw" "";
    423 ResetInput "EA_ResetInput" "i" "";

    500 LoadCharacter "BotLoadCharacter" "tf" "i";
    501 FreeCharacter "BotFreeCharacter" "i" "";
    502 CharacterFloat "Characteristic_Float" "ii" "f";
    503 CharacterBoundedFloat "Characteristic_BFloat" "iiff" "f";
    504 CharacterInteger "Characteristic_Integer" "ii" "i";
    505 CharacterBoundedInteger "Characteristic_BInteger" "iiii" "i";
    506 CharacterText "Characteristic_String" "iiwi" "";
    507 NewChatState "BotAllocChatState" "" "i";
    508 FreeChatState "BotFreeChatState" "i" "";
    509 QueueMessage "BotQueueConsoleMessage" "iit" "";
    510 RemoveMessage "BotRemoveConsoleMessage" "ii" "";
    511 NextMessage "BotNextConsoleMessage" "iw" "i";
    512 MessageCount "BotNumConsoleMessages" "i" "i";
    513 ComposeChat "BotInitialChat" "ititttttttt" "";
    514 ComposeReply "BotReplyChat" "itiitttttttt" "i";
    515 ChatLength "BotChatLength" "i" "i";
    516 EnterChat "BotEnterChat" "iii" "";
    517 FindText "StringContains" "tti" "i";
    518 FindMatch "BotFindMatch" "twi" "i";
    519 MatchVariable "BotMatchVariable" "riwi" "";
    520 UnifySpaces "UnifyWhiteSpaces" "w" "";
    521 ReplaceSynonyms "BotReplaceSynonyms" "wi" "";
    522 LoadChat "BotLoadChatFile" "itt" "i";
    523 SetChatGender "BotSetChatGender" "ii" "";
    524 SetChatName "BotSetChatName" "iti" "";
    525 ResetGoalState "BotResetGoalState" "i" "";
    526 ResetAvoidGoals "BotResetAvoidGoals" "i" "";
    527 PushGoal "BotPushGoal" "ir" "";
    528 PopGoal "BotPopGoal" "i" "";
    529 EmptyGoalStack "BotEmptyGoalStack" "i" "";
    530 DumpAvoidGoals "BotDumpAvoidGoals" "i" "";
    531 DumpGoalStack "BotDumpGoalStack" "i" "";
    532 GoalName "BotGoalName" "iwi" "";
    533 TopGoal "BotGetTopGoal" "iw" "i";
    534 SecondGoal "BotGetSecondGoal" "iw" "i";
    535 ChooseLongTermGoal "BotChooseLTGItem" "irri" "i";
    536 ChooseNearbyGoal "BotChooseNBGItem" "irrirf" "i";
    537 IsTouchingGoal "BotTouchingGoal" "rr" "i";
    538 IsItemMissing "BotItemGoalInVisButNotVisible" "irrr" "i";
    539 NextItemGoal "BotGetLevelItemGoal" "itw" "i";
    540 AvoidGoalTime "BotAvoidGoalTime" "ii" "f";
    541 FindLevelItems "BotInitLevelItems" "" "";
    542 UpdateItems "BotUpdateEntityItems" "" "";
    543 LoadItemWeights "BotLoadItemWeights" "it" "i";
    544 FreeItemWeights "BotFreeItemWeights" "i" "";
    545 SaveItemWeights "BotSaveGoalFuzzyLogic" "ii" "";
    546 NewGoalState "BotAllocGoalState" "i" "i";
    547 FreeGoalState "BotFreeGoalState" "i" "";
    548 ResetMoveState "BotResetMoveState" "i" "";
    549 MoveToGoal "BotMoveToGoal" "wiri" "";
    550 MoveInDirection "BotMoveInDirection" "irfi" "i";
    551 ResetAvoidLink "BotResetAvoidReach" "i" "";
    552 ExpireAvoidLink "BotResetLastAvoidReach" "i" "";
    553 AreaToRouteFrom "BotReachabilityArea" "ri" "i";
    554 ViewTarget "BotMovementViewTarget" "irifw" "i";
    555 NewMoveState "BotAllocMoveState" "" "i";
    556 FreeMoveState "BotFreeMoveState" "i" "";
    557 InitMoveState "BotInitMoveState" "ir" "";
    558 ChooseWeapon "BotChooseBestFightWeapon" "ir" "i";
    559 WeaponInfo "BotGetWeaponInfo" "iiw" "";
    560 LoadWeaponWeights "BotLoadWeaponWeights" "it" "i";
    561 NewWeaponState "BotAllocWeaponState" "" "i";
    562 FreeWeaponState "BotFreeWeaponState" "i" "";
    563 ResetWeaponState "BotResetWeaponState" "i" "";
    564 ChooseParents "GeneticParentsAndChildSelection" "irwww" "i";
    565 BreedItemWeights "BotInterbreedGoalFuzzyLogic" "iii" "";
    566 MutateItemWeights "BotMutateGoalFuzzyLogic" "if" "";
    567 NextCampSpot "BotGetNextCampSpotGoal" "iw" "i";
    568 LocationGoal "BotGetMapLocationGoal" "tw" "i";
    569 ChatLineCount "BotNumInitialChats" "it" "i";
    570 TakeChat "BotGetChatMessage" "iwi" "";
    571 StopAvoidingGoal "BotRemoveFromAvoidGoals" "ii" "";
    572 PredictVisiblePosition "BotPredictVisiblePosition" "ririw" "i";
    573 AvoidGoal "BotSetAvoidGoalTime" "iif" "";
    574 AddAvoidSpot "BotAddAvoidSpot" "irfi" "";
    575 AlternativeRoutes "AAS_AlternativeRouteGoals" "ririiwii" "i";
    576 FollowRoute "AAS_PredictRoute" "wiriiiiiiii" "i";
    577 PointAreaIndex "AAS_PointReachabilityAreaIndex" "r" "i";
}
