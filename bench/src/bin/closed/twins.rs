//! Types that exist for us and for the peer.

/// Declares each type twice: in `ours` with `Closed`, and in `peer` with serde's derive.
macro_rules! twins {
    ($($(#[both($($option:tt)*)])? $keyword:ident $name:ident { $($body:tt)* })*) => {
        mod ours {
            $(#[derive(Clone, hephkit::Closed)] $(#[closed($($option)*)])? pub $keyword $name { $($body)* })*
        }
        mod peer {
            $(
                #[derive(serde::Serialize, serde::Deserialize)]
                #[serde(deny_unknown_fields, $($($option)*)?)]
                pub $keyword $name { $($body)* }
            )*
        }
    };
}

pub(crate) use twins;
