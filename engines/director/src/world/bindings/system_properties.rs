//! What scripts are told of the machine and the player, which is the same wherever Greenroom runs.

use greenroom_gfx::{Point, Rect};

use crate::draw::Depth;
use crate::format::{Platform, Version};
use crate::script::values::{Fallible, ListKind, Value, Values};
use crate::world::Playback;

/// Enough for any movie to be content.
const FREE_MEMORY: i32 = 32 << 20;
const WINDOWS_MACHINE: i32 = 256;
const QUADRA_800: i32 = 35;

impl Playback<'_> {
    pub(super) fn system_property(&mut self, values: &mut Values, name: &str) -> Fallible<Option<Value>> {
        let settings = &self.world.settings;
        let is_windows = settings.platform == Platform::Windows;
        let platform = Value::ascii(if is_windows { "Windows,32" } else { "Macintosh,PowerPC" });
        let run_mode = Value::ascii(if settings.is_plug_in { "Plugin" } else { "Projector" });
        let depth = Value::from(if settings.depth == Depth::Direct { 32 } else { 8 });
        let version = Value::ascii(&values.version.to_string());
        Ok(Some(match name {
            "colordepth" => depth,
            "machinetype" => if is_windows { WINDOWS_MACHINE } else { QUADRA_800 }.into(),
            "platform" => platform,
            "runmode" => run_mode,
            "productversion" => version,
            "movieimagecompression" => Value::symbol("standard"),
            "applicationname" => Value::ascii("Projector"),
            "scoreselection" => values.heap.new_list(ListKind::Linear, Vec::new())?,
            "productname" => Value::ascii("Director"),
            "environment" => values.heap.new_properties([
                ("shockMachine", 0.into()),
                ("shockMachineVersion", Value::ascii("")),
                ("platform", platform),
                ("runMode", run_mode),
                ("colorDepth", depth),
                ("internetConnected", Value::symbol("online")),
                ("uiLanguage", Value::ascii("English")),
                ("osLanguage", Value::ascii("English")),
                ("productBuildVersion", Value::ascii("0")),
                ("productVersion", version),
                ("osVersion", Value::ascii(if is_windows { "Windows 98" } else { "Mac OS 9" })),
            ])?,
            "desktoprectlist" => {
                let size = Point::new(settings.stage.right.max(1024), settings.stage.bottom.max(768));
                let screen = values.heap.new_rect(Rect::sized(Point::ZERO, size.x, size.y))?;
                values.heap.new_list(ListKind::Linear, vec![screen])?
            }
            "colorqd" | "multisound" => true.into(),
            "netpresent" => (values.version >= Version::D6).into(),
            "quicktimepresent" | "videoforwindowspresent" => true.into(),
            "quicktimeversion" => 5.0.into(),
            "freeblock" | "freebytes" | "memorysize" => FREE_MEMORY.into(),
            "maxinteger" => i32::MAX.into(),
            "pi" => std::f64::consts::PI.into(),
            "username" | "organizationname" | "serialnumber" | "commandline" | "movieaboutinfo"
            | "moviecopyrightinfo" => Value::ascii(""),
            "sounddevice" => Value::ascii(if is_windows { "DirectSound" } else { "MacSoundManager" }),
            "sounddevicelist" => {
                let device = self.system_property(values, "sounddevice")?;
                values.heap.new_list(ListKind::Linear, device.into_iter().collect())?
            }
            "number of xtras" => 1.into(),
            "xtralist" | "moviextralist" => {
                let file_io = values.heap.new_properties([("name", Value::ascii("FileIO"))])?;
                values.heap.new_list(ListKind::Linear, vec![file_io])?
            }
            "active3drenderer" => Value::symbol("none"),
            _ => return Ok(None),
        }))
    }
}
