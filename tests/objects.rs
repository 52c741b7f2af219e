//! Textures, renderbuffers and buffers of the Rust API, on a real GL.

use clgl_helpers::{
    Buffer, BufferStorage, Context, ErrorKind, Face, Format, Generator, Layout, Pixels, Profile,
    Random, Renderbuffer, RenderbufferDesc, Result, Texture, TextureDesc, format,
};

/// The colour formats that OpenCL can share and every profile has.
fn colour_formats() -> impl Iterator<Item = Format> {
    Format::ALL.iter().copied().filter(|format| {
        format.cl.is_some() && !format.layout.is_depth() && *format != Format::BGRA
    })
}

/// -128 and -127 both stand for -1, and GL may return either.
fn assert_same(read: &Pixels, written: &Pixels, case: &str) {
    let element = written.layout().element().unwrap();
    let lowest = if written.layout().is_signed_normalized() { -element.one() } else { f64::MIN };
    let values = |pixels: &Pixels| -> Vec<u64> {
        pixels
            .bytes()
            .chunks(element.bytes())
            .map(|bytes| element.load(bytes).max(lowest).to_bits())
            .collect()
    };
    assert!(values(read) == values(written), "{case}: read {read:?}, wrote {written:?}");
}

#[test]
fn every_format_comes_back_from_every_target() {
    for profile in [Profile::Gles3, Profile::Compatibility, Profile::Core] {
        let context = Context::new(profile).unwrap();
        let mut generator = Generator::new(3);
        for format in colour_formats() {
            let mut descs = vec![
                TextureDesc::new_2d(7, 5, format),
                TextureDesc::cube(Face::NegativeY, 3, format),
                TextureDesc::array_2d(3, 5, 2, format),
            ];
            // A 3D texture's halves are raw bits, and GLES reads them as floats, which does not keep a NaN.
            if profile != Profile::Gles3 || format.layout.element() != Some(format::Element::F16) {
                descs.push(TextureDesc::new_3d(3, 2, 5, format));
            }
            if profile != Profile::Gles3 {
                descs.extend([TextureDesc::new_1d(9, format), TextureDesc::array_1d(5, 3, format)]);
                descs.push(TextureDesc::rectangle(5, 3, format));
                let has_buffers =
                    !format.layout.is_signed_normalized() && format != Format::SRGB8_ALPHA8;
                descs.extend(has_buffers.then_some(TextureDesc::buffer(7, format)));
            }
            for desc in descs {
                let case = format!("{profile}, {format}, {}", format::name(desc.target));
                let (texture, pixels) =
                    Texture::random(&context, desc, &mut generator).expect(&case);
                assert_same(&texture.read().expect(&case), &pixels, &case);
                let zeros = Texture::new(&context, desc).expect(&case);
                assert!(zeros.read().unwrap().bytes().iter().all(|&byte| byte == 0), "{case}");
                zeros.write(&pixels).expect(&case);
                assert_same(&zeros.read().unwrap(), &pixels, &case);
            }
        }
    }
}

#[test]
fn a_renderbuffer_holds_the_data_that_a_texture_gets_from_the_same_seed() {
    for profile in [Profile::Gles3, Profile::Core] {
        let context = Context::new(profile).unwrap();
        for format in colour_formats() {
            let case = format!("{profile}, {format}");
            let desc = RenderbufferDesc::new(9, 4, format);
            let (renderbuffer, pixels) =
                Renderbuffer::random(&context, desc, &mut Generator::new(5)).expect(&case);
            let (_, drawn) = Texture::random(
                &context,
                TextureDesc::new_2d(9, 4, format),
                &mut Generator::new(5),
            )
            .unwrap();
            assert_same(&pixels, &drawn, &case);
            assert_same(&renderbuffer.read().expect(&case), &drawn, &case);
        }
    }
}

#[test]
fn coarse_and_depth_renderbuffers_are_filled_too() {
    let context = Context::new(Profile::Core).unwrap();
    let coarse = [Format::RGBA4, Format::RGB5_A1, Format::RGB565]
        .map(|stored| Format::new(stored.internal, Format::RGBA8.layout));
    for format in coarse.into_iter().chain([Format::DEPTH_COMPONENT16, Format::DEPTH24_STENCIL8]) {
        let desc = RenderbufferDesc::new(8, 8, format);
        let (renderbuffer, pixels) =
            Renderbuffer::random(&context, desc, &mut Generator::new(5)).unwrap();
        assert_eq!(renderbuffer.read().unwrap(), pixels);
        assert!(pixels.bytes().iter().any(|&byte| byte != pixels.bytes()[0]), "{format}");
    }
}

#[test]
fn objects_stay_with_their_own_context() {
    let desc = TextureDesc::new_2d(4, 4, Format::RGBA8);
    let make = |seed| {
        Texture::random(&Context::new(Profile::Gles3).unwrap(), desc, &mut Generator::new(seed))
            .unwrap()
    };
    let ((first, first_pixels), (second, second_pixels)) = (make(1), make(2));
    assert_eq!(first.name(), second.name());
    assert_eq!(first.read().unwrap(), first_pixels);
    second.context().make_current().unwrap();
    drop(first);
    assert_eq!(second.read().unwrap(), second_pixels);
}

#[test]
fn a_borrowed_context_keeps_its_objects_when_another_is_current() {
    let desc = TextureDesc::new_2d(4, 4, Format::RGBA8);
    let make = |context, seed| Texture::random(context, desc, &mut Generator::new(seed)).unwrap();
    let host = Context::new(Profile::Gles3).unwrap();
    let borrowed = Context::current().unwrap();
    let other = Context::new(Profile::Core).unwrap();
    let (second, second_pixels) = make(&other, 2);
    let (first, first_pixels) = make(&borrowed, 1);
    assert_eq!(borrowed.egl_handles(), host.egl_handles());
    assert_eq!(first.name(), second.name());
    other.make_current().unwrap();
    assert_eq!(first.read().unwrap(), first_pixels);
    other.make_current().unwrap();
    drop(first);
    drop(borrowed);
    assert_eq!(second.read().unwrap(), second_pixels);
    Texture::new(&host, desc).unwrap();
}

#[test]
fn the_current_context_outlasts_the_handle_that_made_it() -> clgl_helpers::Result<()> {
    let current = Context::new(Profile::Gles3).and_then(|_made| Context::current())?;
    let desc = TextureDesc::new_2d(2, 2, Format::RGBA8);
    let (texture, pixels) = Texture::random(&current, desc, &mut Generator::new(1))?;
    assert_eq!(texture.read()?, pixels);
    Ok(())
}

#[test]
fn an_error_names_the_call_and_the_users_line() {
    let context = Context::new(Profile::Gles3).unwrap();
    let refused = Format::new(Format::RGBA8.internal, Layout::new(gl::RGBA, gl::FLOAT));
    let (outcome, line) = (Texture::new(&context, TextureDesc::new_2d(4, 4, refused)), line!());
    let error = outcome.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Gl { call: "glTexImage2D", code: gl::INVALID_OPERATION });
    assert_eq!(
        error.to_string(),
        format!("glTexImage2D returned GL_INVALID_OPERATION ({}:{line})", file!())
    );
}

#[test]
fn sizes_and_pixels_that_do_not_fit_are_refused() {
    let context = Context::new(Profile::Gles3).unwrap();
    let kind = |width| {
        Texture::new(&context, TextureDesc::new_2d(width, 1, Format::RGBA8)).unwrap_err().kind()
    };
    assert_eq!(kind(1 << 30), ErrorKind::OverLimit);
    assert_eq!(kind(usize::MAX), ErrorKind::InvalidArgument);

    let small = Pixels::zeros([2, 2, 1], Format::RGBA8.layout).unwrap();
    let desc = TextureDesc::new_2d(4, 4, Format::RGBA8);
    assert!(Texture::with_pixels(&context, desc, &small).is_err());
    assert!(Texture::new(&context, desc).unwrap().write(&small).is_err());
    assert!(Buffer::new(&context, &[0u8; 3]).unwrap().write(&[0u8; 4]).is_err());
}

#[test]
fn a_thread_without_a_context_has_none_to_borrow() {
    assert_eq!(Context::current().unwrap_err().kind(), ErrorKind::NoContext);
}

#[test]
fn a_buffer_texture_refuses_pixels_of_another_layout() {
    let context = Context::new(Profile::Core).unwrap();
    let texture = Texture::new(&context, TextureDesc::buffer(4, Format::RGBA32F)).unwrap();
    let bytes = Pixels::zeros([4, 1, 1], Format::RGBA8.layout).unwrap();
    assert_eq!(texture.write(&bytes).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn a_level_is_reached_whatever_the_base_and_the_maximum() -> Result<()> {
    for profile in [Profile::Gles3, Profile::Core] {
        let (context, mut generator) = (Context::new(profile)?, Generator::new(7));
        let desc = TextureDesc::new_2d(21, 9, Format::RGBA8).with_levels(4);
        let texture = Texture::new(&context, desc)?;
        texture.set_parameter(gl::TEXTURE_BASE_LEVEL, 1)?;
        texture.set_parameter(gl::TEXTURE_MAX_LEVEL, 2)?;
        for level in texture.images() {
            let bytes = generator.data::<u8>(level.size().iter().product::<usize>() * 4);
            let pixels = Pixels::new(level.size(), desc.format.layout, &bytes)?;
            level.draw(&pixels)?;
            assert_eq!(level.read()?, pixels);
            assert_eq!(level.sample()?, pixels);
        }
    }
    Ok(())
}

#[test]
fn each_level_and_face_keeps_its_own_data() -> Result<()> {
    for profile in [Profile::Gles3, Profile::Core] {
        let (context, mut generator) = (Context::new(profile)?, Generator::new(7));
        let cube = TextureDesc::cube(Face::PositiveY, 5, Format::RGBA8).with_levels(3);
        let layers = TextureDesc::array_2d(9, 2, 3, Format::RGBA8).with_levels(4).immutable();
        assert_eq!((layers.most_levels(), layers.level_size(2)), (4, [2, 1, 3]));
        for (desc, count) in [(cube, 18), (layers, 4)] {
            let texture = Texture::new(&context, desc)?;
            let mut written = Vec::new();
            for image in texture.images() {
                assert!(image.read()?.bytes().iter().all(|&byte| byte == 0));
                let bytes = generator.data::<u8>(image.size().iter().product::<usize>() * 4);
                written.push(Pixels::new(image.size(), desc.format.layout, &bytes)?);
                image.write(&written[written.len() - 1])?;
            }
            assert_eq!(written.len(), count);
            assert_eq!(
                texture.images().map(|image| image.read()).collect::<Result<Vec<_>>>()?,
                written
            );
            assert!(texture.level(4).read().unwrap_err().message().contains("not 4"));
            assert!(
                Texture::new(&context, desc.with_levels(5))
                    .unwrap_err()
                    .message()
                    .contains("not 5")
            );
        }
    }
    Ok(())
}

#[test]
fn each_sample_of_each_texel_keeps_its_own_data() -> Result<()> {
    let context = Context::new(Profile::Core)?;
    for format in [Format::RGBA8, Format::RG16I, Format::R32F, Format::DEPTH_COMPONENT16] {
        let desc = TextureDesc::multisample_array(5, 3, 2, 4, format);
        let (texture, pixels) = Texture::random(&context, desc, &mut Generator::new(8))?;
        assert_eq!(pixels.size(), [5, 3, 8]);
        assert_eq!(texture.read()?, pixels, "{format}");
        texture.set_parameter(gl::TEXTURE_SWIZZLE_R, gl::ONE as i32)?;
        assert_eq!(texture.read()?, pixels, "{format} with a swizzle");
    }
    Ok(())
}

#[test]
fn a_buffer_is_read_and_written_whatever_its_storage_allows() -> Result<()> {
    for profile in [Profile::Gles3, Profile::Core] {
        let context = Context::new(profile)?;
        for flags in [0, gl::MAP_WRITE_BIT | gl::MAP_PERSISTENT_BIT] {
            let buffer =
                Buffer::with_storage(&context, &[1, 2, 3], BufferStorage::Immutable(flags))?;
            buffer.write(&[4])?;
            assert_eq!(buffer.read::<i32>()?, [4, 2, 3]);
        }
    }
    Ok(())
}

#[test]
fn a_new_renderbuffer_does_not_hold_an_old_ones_data() -> Result<()> {
    let (context, desc) =
        (Context::new(Profile::Core)?, RenderbufferDesc::new(64, 64, Format::RGBA8));
    Renderbuffer::random(&context, desc, &mut Generator::new(9))?;
    assert_eq!(
        Renderbuffer::new(&context, desc)?.read()?,
        Pixels::zeros([64, 64, 1], desc.format.layout)?
    );
    Ok(())
}
