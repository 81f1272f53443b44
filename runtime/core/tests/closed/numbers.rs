use std::num::NonZeroU8;

use hephkit::Closed;

use crate::support::{accept, faults, refuse};

#[derive(Debug, PartialEq, Closed)]
struct Just<T>(T);

#[test]
fn an_integer_is_any_number_whose_exact_value_is_whole() {
    for json in ["30", "30.0", "3e1", "3E+1", "300e-1", "0.03e3", "30.000000000000000000000000000"] {
        assert_eq!(accept::<Just<u8>>(json).0, 30, "{json}");
    }
    for json in ["0", "-0", "-0.0", "0e99999999999999999999999"] {
        assert_eq!(accept::<Just<u8>>(json).0, 0, "{json}");
    }
    assert_eq!(accept::<Just<i64>>("-9007199254740993.0").0, -9_007_199_254_740_993);
}

#[test]
fn nothing_is_rounded_into_an_integer() {
    for json in ["30.5", "30.0000000000000000001", "0.9999999999999999", "1e-400", "1e400", "1e9223372036854775807"] {
        assert_eq!(faults::<Just<u64>>(json), ["Invalid"], "{json}");
    }
}

#[test]
fn each_integer_type_reaches_its_ends_and_no_further() {
    macro_rules! ends {
        ($($integer:ty)*) => {$(
            let min = i128::from(<$integer>::MIN);
            let max = i128::from(<$integer>::MAX);
            assert_eq!(accept::<Just<$integer>>(&min.to_string()).0, <$integer>::MIN);
            assert_eq!(accept::<Just<$integer>>(&max.to_string()).0, <$integer>::MAX);
            for beyond in [min - 1, max + 1] {
                let error = refuse::<Just<$integer>>(&beyond.to_string());
                assert_eq!(error.faults()[0].detail(), format!("must be an integer from {min} to {max}"));
            }
        )*};
    }
    ends!(u8 u16 u32 u64 i8 i16 i32 i64);
    assert_eq!(faults::<Vec<Just<NonZeroU8>>>("[0,1,255,256]"), ["Invalid /0", "Invalid /3"]);
}

#[test]
fn a_float_is_the_nearest_finite_one() {
    for json in ["0.9999999999999999", "117.63331139400017", "-0.0", "1e-400", "18446744073709551616", "0.1", "-12.25"]
    {
        assert_eq!(accept::<Just<f64>>(json).0.to_bits(), json.parse::<f64>().unwrap().to_bits(), "{json}");
    }
    assert_eq!(faults::<Just<f64>>("1e999"), ["Invalid"]);
    assert_eq!(faults::<Just<f32>>("1e39"), ["Invalid"]);
}

#[test]
fn decimals_of_every_length_round_as_the_standard_library_does() {
    let scattered = (1..3000_u64).map(|n| n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (n % 64));
    // Halfway between two doubles, and one last digit to either side, once the point is put back.
    let ties = (1..40_u64).step_by(2).flat_map(|odd| {
        [1, 5, 25, 125, 1000].into_iter().flat_map(move |scale| (0..3).map(move |n| ((1 << 53) + odd) * scale + n - 1))
    });
    for digits in scattered.chain(ties).map(|number| number.to_string()) {
        let pointed = (1..digits.len()).map(|point| format!("-{}.{}", &digits[..point], &digits[point..]));
        for text in pointed.chain([format!("0.{digits}"), digits.clone()]) {
            let expected = text.parse::<f64>().unwrap().to_bits();
            // Digits are read differently within a word of the document's end.
            for json in [format!("{text}        "), text] {
                assert_eq!(Just::<f64>::from_json(&json).unwrap().0.to_bits(), expected, "{json}");
            }
        }
    }
}

#[test]
fn no_short_cut_takes_a_number_that_is_not_json() {
    for number in
        ["-", "01", "-01", "1.", "1.e1", ".5", "+1", "1e", "01.123456789", "1.123456789e", "1.123456789e+", "1.2.3"]
    {
        let json = format!("[{number},1        ]");
        assert!(refuse::<Vec<Just<f64>>>(&json).is_syntax(), "{number}");
        assert!(refuse::<Vec<Just<i64>>>(&json).is_syntax(), "{number}");
    }
    assert_eq!(accept::<Just<f64>>("1.123456789E+2").0, 112.345_678_9);
    assert_eq!(faults::<Just<f64>>("1.123456789e999"), ["Invalid"]);
}
