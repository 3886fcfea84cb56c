//! `translate WGSL fxc|dxc|metal` prints the kernel as wgpu would give it to that compiler.

use naga::back::{hlsl, msl};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let module = naga::front::wgsl::parse_str(&std::fs::read_to_string(&arguments[1])?)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    let mut text = String::new();
    if arguments[2] == "metal" {
        let options = msl::Options {
            lang_version: (3, 0),
            bounds_check_policies: BoundsCheckPolicies {
                index: BoundsCheckPolicy::Restrict,
                buffer: BoundsCheckPolicy::Restrict,
                ..Default::default()
            },
            ..Default::default()
        };
        text = msl::write_string(&module, &info, &options, &Default::default())?.0;
    } else {
        let mut options = hlsl::Options::default();
        // As wgpu-native has it. FXC's time for naga's zeroing grows with the square of the memory.
        options.zero_initialize_workgroup_memory = false;
        if arguments[2] == "dxc" {
            options.shader_model = hlsl::ShaderModel::V6_0;
        }
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None)?;
    }
    print!("{text}");
    Ok(())
}
