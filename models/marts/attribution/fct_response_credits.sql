with responses as (
    select * from {{ ref('fct_response_attribution') }}
    where tv_probability is not null
),

numbers as (
    select * from {{ ref('int_response_candidates') }}
),

fits as (
    select * from {{ ref('response_fits') }}
    where kind = 'response'
),

windows as (
    select * from {{ ref('int_response_windows') }}
),

-- The causes that are not airings take negative numbers.
listed as (
    select
        responses.response_uid,
        responses.response_id,
        responses.brand,
        numbers.response_number,
        responses.tv_probability
        - coalesce(list_sum(list_transform(fits.credits, lambda c: c['credit'])), 0) as unlisted,
        list_concat(
            fits.credits,
            [
                struct_pack(airing_number := -1, credit := if(unlisted > 1e-9, unlisted, 0)),
                struct_pack(airing_number := -2, credit := responses.unknown_source_probability),
                struct_pack(airing_number := -3, credit := responses.background_probability)
            ]
        ) as causes
    from responses
    inner join numbers on responses.response_uid = numbers.response_uid
    left join fits on numbers.response_number = fits.response_number
),

causes as (
    select
        * exclude (causes),
        unnest(causes, recursive := true)
    from listed
)

select
    causes.response_uid,
    causes.response_id,
    causes.brand,
    case causes.airing_number
        when -1 then 'other_spots'
        when -2 then 'unknown_source'
        when -3 then 'background'
        else 'spot'
    end as source_type,
    windows.airing_id,
    causes.credit
from causes
left join windows on causes.airing_number = windows.airing_number
where causes.credit > 0
order by causes.response_number, causes.airing_number
